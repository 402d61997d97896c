#include "lib/sampling/pivots.hpp"

#include <algorithm>

#include "lib/numerics/linear_algebra.hpp"
#include "lib/numerics/ranking.hpp"
#include "lib/numerics/rows.hpp"

namespace divfit {

std::vector<Index> likely_pivots(const Matrix& points, const Matrix& z, const Vector& weights,
                                 Index count) {
  Matrix t = points.rowwise() - multiply_at_b(weights, points).row(0);
  t.array().rowwise() /= multiply_at_b(weights, t.cwiseAbs2()).row(0).array().sqrt().max(1e-300);
  const Matrix widening = multiply_at_b(scale_rows(weights, t), z.cwiseAbs2());
  const Matrix bending = multiply_at_b(scale_rows(weights, t.array().square() - 1), z);
  // A pivot that widens many axes alike shows in their sum long before it does in any one.
  const Vector scores = widening.rowwise().sum().cwiseAbs2() / z.cols() +
                        bending.cwiseAbs2().rowwise().maxCoeff() +
                        widening.cwiseAbs2().rowwise().maxCoeff();
  std::vector<Index> pivots = largest_first(scores.array().isFinite().select(scores, 0));
  pivots.resize(std::min(count, z.cols()));
  return pivots;
}

// A pivot's slope holds a term for every coordinate that it widens or bends, so it strays furthest.
Index steepest_pivot(const Gaussian& shape, const Matrix& points, const Matrix& gradients) {
  const Matrix lower = shape.cholesky_factor();
  const Matrix strays = multiply(gradients, lower) + shape.to_standard(points);
  const Matrix along = multiply_a_bt(strays, lower.rowwise().normalized());
  Index pivot = 0;
  along.colwise().squaredNorm().maxCoeff(&pivot);
  return pivot;
}

}  // namespace divfit
