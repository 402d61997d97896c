// Weighted sums of points and of their products. Weights may have either sign.
#pragma once

#include "divfit/core/arrays.hpp"

namespace divfit {

// Σ weights[i] values[i], where a value without weight may be infinite.
double weighted_sum(const VectorView& weights, const VectorView& values);

// With y = x − centre: Σ w, Σ w y and Σ w y yᵀ.
struct MomentSums {
  double total = 0;
  Vector first;
  // The whole symmetric matrix if dense, else its diagonal as one column.
  Matrix second;

  MomentSums& operator+=(const MomentSums& other);
};

// From this dimension up, dense sums spend no time on rows without weight.
inline constexpr Index least_sparse_dimension = 6;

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
