#include "lib/numerics/moments.hpp"

#include "divfit/core/limits.hpp"
#include "lib/core/checks.hpp"
#include "lib/core/parallel.hpp"
#include "lib/kernels/gaussian.hpp"
#include "lib/numerics/linear_algebra.hpp"

namespace divfit {

MomentSums& MomentSums::operator+=(const MomentSums& other) {
  total += other.total;
  first += other.first;
  second += other.second;
  return *this;
}

MomentSums moment_sums(const MatrixView& points, const VectorView& weights,
                       const VectorView& centre, bool dense) {
  const Index dimension = points.cols();
  if (dense && dimension > kernels::most_dense_dimensions) {
    require_count("the dimension of a dense covariance", dimension, 1, limits::dense_dimension);
    const Matrix centred = points.rowwise() - centre.transpose();
    const Matrix weighted = weights.asDiagonal() * centred;
    return {weights.sum(), weighted.colwise().sum(), multiply_at_b(weighted, centred)};
  }
  const Index block = std::max<Index>(2048, 32768 / dimension);
  MomentSums sums = sum_blocks(points.rows(), block, [&](Index begin, Index size) {
    MomentSums part{0, Vector::Zero(dimension), Matrix::Zero(dimension, dense ? dimension : 1)};
    part.total = kernels::add_moments(
        {points.data() + begin, size, dimension, points.outerStride()}, weights.data() + begin,
        centre.data(), dense, part.first.data(), part.second.data());
    return part;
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
