// Weighted sums of points and of their products. Weights may have either sign.
#pragma once

#include "divfit/core/arrays.hpp"

namespace divfit {

// With y = x − centre: Σ w, Σ w y and Σ w y yᵀ.
struct MomentSums {
  double total = 0;
  Vector first;
  // The whole symmetric matrix if dense, else its diagonal as one column.
  Matrix second;

  MomentSums& operator+=(const MomentSums& other);
};

MomentSums moment_sums(const MatrixView& points, const VectorView& weights,
                       const VectorView& centre, bool dense);

struct Moments {
  Vector mean;
  // Dense, or the variances as one column.
  Matrix covariance;
};

// For weights that are not negative. The divisor is their sum.
Moments weighted_moments(const MatrixView& points, const VectorView& weights, bool dense);

}  // namespace divfit
