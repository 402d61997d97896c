#include "lib/numerics/moments.hpp"

#include "divfit/core/limits.hpp"
#include "lib/core/checks.hpp"
#include "lib/core/parallel.hpp"
#include "lib/kernels/gaussian.hpp"
#include "lib/numerics/linear_algebra.hpp"
#include "lib/numerics/operands.hpp"
#include "lib/numerics/rows.hpp"

namespace divfit {
namespace {

// Strips of columns, each from the diagonal down, skip most of the upper triangle.
void add_wide_moments(const MatrixView& points, const VectorView& weights, const VectorView& centre,
                      MomentSums& sums) {
  const Index dimension = points.cols();
  const Index strip = std::clamp<Index>(dimension / 64 * 12, 12, 192);
  const Index chunk = dimension <= 256 ? 256 : 1024;
  Matrix centred;
  Matrix weighted;
  for (Index begin = 0; begin < points.rows(); begin += chunk) {
    const Index size = std::min(chunk, points.rows() - begin);
    centred = points.middleRows(begin, size).rowwise() - centre.transpose();
    weighted = scale_rows(weights.segment(begin, size), centred);
    sums.first += weighted.colwise().sum();
    for (Index first = 0; first < dimension; first += strip) {
      const Index below = dimension - first;
      const Index columns = std::min(strip, below);
      add_product_at_b(centred.rightCols(below), weighted.middleCols(first, columns), 1,
                       sums.second.block(first, first, below, columns));
    }
  }
  sums.total += weights.sum();
}

// If dense, only the lower triangle of the second moments is right.
MomentSums lower_sums(const MatrixView& points, const VectorView& weights, const VectorView& centre,
                      bool dense) {
  const Index dimension = points.cols();
  MomentSums sums{0, Vector::Zero(dimension), Matrix::Zero(dimension, dense ? dimension : 1)};
  if (dense && dimension > kernels::most_dense_dimensions) {
    add_wide_moments(points, weights, centre, sums);
  } else {
    sums.total = kernels::add_moments(points_of(points), weights.data(), centre.data(), dense,
                                      sums.first.data(), sums.second.data());
  }
  return sums;
}

}  // namespace

double weighted_sum(const VectorView& weights, const VectorView& values) {
  const double sum = weights.dot(values);
  return std::isnan(sum) ? (weights.array() != 0).select(weights.cwiseProduct(values), 0).sum()
                         : sum;
}

MomentSums& MomentSums::operator+=(const MomentSums& other) {
  total += other.total;
  first += other.first;
  second += other.second;
  return *this;
}

MomentSums moment_sums(const MatrixView& points, const VectorView& weights,
                       const VectorView& centre, bool dense) {
  const Index dimension = points.cols();
  Index block = std::max<Index>(2048, 32768 / dimension);
  if (dense) {
    require_count("the dimension of a dense covariance", dimension, 1, limits::dense_dimension);
    // Every block's sums are held at once.
    block = std::max(block, points.rows() * dimension / (1 << 22) * dimension);
  }
  MomentSums sums = sum_blocks(points.rows(), block, [&](Index begin, Index size) {
    const auto own_points = points.middleRows(begin, size);
    const auto own_weights = weights.segment(begin, size);
    // A mixture's component has weight on few of the rows, and gathering those soon pays.
    if (dense && dimension >= least_sparse_dimension) {
      const std::vector<Index> rows = rows_with_weight(own_weights);
      if (2 * std::ssize(rows) < size)
        return lower_sums(take_rows(own_points, rows), Vector(take_rows(own_weights, rows)), centre,
                          dense);
    }
    return lower_sums(own_points, own_weights, centre, dense);
  });
  for (Index j = 1; j < sums.second.cols(); ++j) {
    for (Index i = 0; i < j; ++i) sums.second(i, j) = sums.second(j, i);
  }
  return sums;
}

Moments weighted_moments(const MatrixView& points, const VectorView& weights, bool dense) {
  // Starting from a point with weight makes the mean of constant data exact.
  Index heaviest = 0;
  weights.maxCoeff(&heaviest);
  Vector mean = points.row(heaviest);
  const MomentSums rough = moment_sums(points, weights, mean, false);
  mean += rough.first / rough.total;
  const MomentSums sums = moment_sums(points, weights, mean, dense);
  return {mean, sums.second / sums.total};
}

}  // namespace divfit
