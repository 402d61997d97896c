#include "lib/distributions/kernel_tree.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lib/kernels/elementwise.hpp"
#include "lib/kernels/gaussian.hpp"

namespace divfit {
namespace {

constexpr Index leaf_size = 256;
// A branch this many nats below the total so far changes only its last digits.
constexpr double negligible_branch = 30;

}  // namespace

KernelTree::KernelTree(const Matrix& centres, const Vector& weights)
    : centres_(centres.rows(), centres.cols()),
      log_weights_(weights.size()),
      unit_widths_(Vector::Ones(centres.cols())) {
  std::vector<Index> rows(weights.size());
  std::ranges::iota(rows, 0);
  grow(centres, weights, 0, rows);
  for (Index i = 0; i < weights.size(); ++i) {
    centres_.row(i) = centres.row(rows[i]);
    log_weights_[i] = weights[rows[i]];
  }
  kernels::log(log_weights_.data(), log_weights_.size(), log_weights_.data());
}

double KernelTree::log_sum(const VectorView& point) const {
  return add_branch(0, point, -infinity);
}

double KernelTree::Branch::most_log_sum(const VectorView& point) const {
  return log_weight - 0.5 * (lower - point).cwiseMax(point - upper).cwiseMax(0).squaredNorm();
}

void KernelTree::grow(const Matrix& centres, const Vector& weights, Index begin,
                      std::span<Index> rows) {
  Vector lower = centres.row(rows.front());
  Vector upper = lower;
  double weight = 0;
  for (const Index row : rows) {
    lower = lower.cwiseMin(centres.row(row).transpose());
    upper = upper.cwiseMax(centres.row(row).transpose());
    weight += weights[row];
  }
  const std::size_t index = branches_.size();
  branches_.push_back({begin, std::ssize(rows), lower, upper, std::log(weight)});
  if (std::ssize(rows) <= leaf_size) return;

  Index widest = 0;
  (upper - lower).maxCoeff(&widest);
  const Index half = (std::ssize(rows) / leaf_size + 1) / 2 * leaf_size;
  std::ranges::nth_element(rows, rows.begin() + half, {},
                           [&](Index row) { return centres(row, widest); });
  grow(centres, weights, begin, rows.first(half));
  branches_[index].second_half = branches_.size();
  grow(centres, weights, begin + half, rows.subspan(half));
}

double KernelTree::add_branch(std::size_t index, const VectorView& point, double log_total) const {
  const Branch& branch = branches_[index];
  if (branch.second_half == 0) {
    Eigen::Matrix<double, leaf_size + 1, 1> terms;
    kernels::gaussian_log_densities(
        {&centres_(branch.begin, 0), branch.size, centres_.cols(), centres_.rows()}, point.data(),
        unit_widths_.data(), false, 0, terms.data());
    terms.head(branch.size) += log_weights_.segment(branch.begin, branch.size);
    terms[branch.size] = log_total;
    return kernels::log_sum_exp(terms.data(), branch.size + 1);
  }
  std::pair nearer{branches_[index + 1].most_log_sum(point), index + 1};
  std::pair further{branches_[branch.second_half].most_log_sum(point), branch.second_half};
  if (nearer < further) std::swap(nearer, further);
  for (const auto& [most, half] : {nearer, further}) {
    if (most > log_total - negligible_branch) log_total = add_branch(half, point, log_total);
  }
  return log_total;
}

}  // namespace divfit
