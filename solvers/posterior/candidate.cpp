#include "solvers/posterior/candidate.hpp"

#include <cmath>

#include "divfit/distributions/log_densities.hpp"
#include "lib/kernels/elementwise.hpp"

namespace divfit::reverse_kl {

Matrix Shares::pull() const {
  Matrix total = shares.col(0).asDiagonal() * pulls[0];
  for (Index k = 1; k < shares.cols(); ++k) total += shares.col(k).asDiagonal() * pulls[k];
  return total;
}

Candidate::Candidate(ShapePtr shape) : shapes{std::move(shape)}, log_weights(Vector::Zero(1)) {}

Candidate::Candidate(std::vector<ShapePtr> components, const VectorView& log_masses)
    : shapes(std::move(components)), log_weights(log_masses.array() - log_masses.maxCoeff()) {
  log_weights.array() -= kernels::log_sum_exp(log_weights.data(), size());
}

Shares Candidate::at(const MatrixView& points) const {
  const Index count = points.rows();
  Shares result{.log_q = Vector(count), .log_shares = Matrix(count, size())};
  for (Index k = 0; k < size(); ++k) {
    const Matrix offsets = points.rowwise() - shapes[k]->mean().transpose();
    const Matrix& pull = result.pulls.emplace_back(shapes[k]->solve(offsets));
    const double peak = log_weights[k] - shapes[k]->log_scale() - 0.5 * points.cols() * log_two_pi;
    result.log_shares.col(k) = peak - 0.5 * offsets.cwiseProduct(pull).rowwise().sum().array();
  }
  result.shares = result.log_shares;
  const Vector ones = Vector::Ones(size());
  kernels::mix(result.shares.data(), count, size(), count, ones.data(), result.log_q.data());
  result.log_shares.colwise() -= result.log_q;
  return result;
}

Index Candidate::step_size() const {
  return size() * front().step_size() + (size() > 1 ? size() : 0);
}

double Candidate::step_unit(Index component) const {
  return std::min(std::exp(-0.5 * log_weights[component]), 10.0);
}

Vector Candidate::shape_step(const VectorView& step, Index component) const {
  return step_unit(component) * step.segment(component * front().step_size(), front().step_size());
}

std::optional<Candidate> Candidate::moved(const VectorView& step) const {
  std::vector<ShapePtr> components;
  Vector log_masses = log_weights;
  for (Index k = 0; k < size(); ++k) {
    if (!components.emplace_back(shapes[k]->moved(shape_step(step, k)))) return std::nullopt;
    if (size() > 1) log_masses[k] += step_unit(k) * step.tail(size())[k];
  }
  return Candidate(std::move(components), log_masses);
}

}  // namespace divfit::reverse_kl
