// Pieces shared by the fits of a proposal's parts to weighted draws.
#pragma once

#include "lib/numerics/linear_algebra.hpp"
#include "lib/numerics/rows.hpp"

namespace divfit {

// The weights of EM for a t distribution, which discount distant draws. They sum to 1.
inline Vector robust_weights(const Vector& weights, const Vector& distances, double degrees) {
  const Vector robust = weights.array() / (degrees + distances.array());
  return robust / robust.sum();
}

// Σ weights[i] zᵢ zᵢᵀ over the rows of z.
inline Matrix second_moments(const Matrix& z, const Vector& weights) {
  return multiply_at_b(scale_rows(weights, z), z);
}

// James and Stein's factor: the part of an observed change that is not sampling noise.
inline double signal_share(double squared_change, double noise) {
  return squared_change > noise ? 1 - noise / squared_change : 0;
}

// The correlations of a covariance estimated from `count` draws, shrunk by their noise.
inline Matrix shrunk_correlations(const Matrix& covariance, double count) {
  const double size = covariance.rows();
  const Vector sds = covariance.diagonal().cwiseSqrt();
  Matrix correlations =
      (covariance.array().colwise() / sds.array()).rowwise() / sds.transpose().array();
  correlations *= signal_share(correlations.squaredNorm() - size, size * (size - 1) / count);
  correlations.diagonal().setOnes();
  return correlations;
}

}  // namespace divfit
