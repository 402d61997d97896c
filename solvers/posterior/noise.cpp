#include "solvers/posterior/noise.hpp"

#include <cmath>

#include "lib/nodes/sobol.hpp"
#include "lib/numerics/linear_algebra.hpp"

namespace divfit::reverse_kl {
namespace {

// Beyond this, matching every second moment would take memory that is not linear in the dimension.
constexpr Index most_matched_columns = 512;
// A square matrix of draws is too near singular to whiten.
constexpr Index spare_pairs = 4;

Matrix with_unit_moments(const MatrixView& noise) {
  const Matrix moments = multiply_at_b(noise, noise) / static_cast<double>(noise.rows());
  return multiply_a_bt(noise, invert_lower(cholesky(moments).value()));
}

void match_moments(const Shape& shape, Matrix& rows) {
  const Index columns = rows.cols();
  if (rows.rows() >= columns + spare_pairs &&
      (shape.is_dense() || columns <= most_matched_columns)) {
    rows = with_unit_moments(rows);
    return;
  }
  const auto count = static_cast<double>(rows.rows());
  auto own = rows.leftCols(shape.dimension());
  auto shared = rows.rightCols(columns - shape.dimension());
  if (shared.cols() > 0) {
    shared = with_unit_moments(shared);
    own -= multiply(shared, multiply_at_b(shared, own) / count);
  }
  for (auto column : own.colwise()) column *= std::sqrt(count / column.squaredNorm());
}

Matrix standard_normals(Index rows, Index columns, Random& random) {
  // A short Sobol sequence has columns that are nearly copies of one another.
  if (rows < 8 * columns) return random.normals(rows, columns);
  return standard_normal_quantiles(sobol_points(rows, columns, random.bits()));
}

}  // namespace

Index fewest_pairs(const Shape& shape) {
  const Index rank = shape.noise_dimension() - shape.dimension();
  if (shape.is_dense() || shape.dimension() <= 32) {
    return std::max<Index>(8, shape.noise_dimension() + spare_pairs);
  }
  // Thousands of coordinates average out the noise of even two pairs.
  return rank == 0 && shape.dimension() > 1000 ? 2 : rank + spare_pairs;
}

Noise fixed_noise(const Shape& shape, Index pairs, Random& random) {
  const Index columns = shape.noise_dimension();
  Matrix rows = standard_normals(pairs, columns, random);

  // A term such as exp x has its mean far out in a tail, which plain draws seldom reach. Wider ones
  // do, and at this width their weights keep over half of the effective sample size. In many
  // dimensions, a few draws have none to spare.
  const double widening = columns > 16 && pairs < 4 * columns ? 0 : 1.1 / std::sqrt(columns);
  Vector roots = -0.25 * widening * rows.rowwise().squaredNorm();
  roots = (roots.array() - roots.maxCoeff()).exp();
  roots *= std::sqrt(pairs / roots.squaredNorm());

  rows.array().colwise() *= roots.array();
  match_moments(shape, rows);
  rows.array().colwise() /= roots.array();
  return {std::move(rows), roots.cwiseAbs2().replicate(2, 1) / (2.0 * pairs)};
}

MeanAndVariance accepted_moments(const VectorView& values, const VectorView& weights) {
  const auto accepted = values.array() > -infinity;
  const double total = accepted.select(weights, 0).sum();
  const double mean = accepted.select(values, 0).dot(weights) / total;
  return {mean, accepted.select((values.array() - mean).square(), 0).matrix().dot(weights) / total};
}

Matrix antithetic_points(const Shape& shape, const MatrixView& noise) {
  const Matrix offsets = shape.spread(noise);
  Matrix points(2 * noise.rows(), shape.dimension());
  points.topRows(noise.rows()) = offsets.rowwise() + shape.mean().transpose();
  points.bottomRows(noise.rows()) = (-offsets).rowwise() + shape.mean().transpose();
  return points;
}

}  // namespace divfit::reverse_kl
