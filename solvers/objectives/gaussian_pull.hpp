// How a closed form hands its derivatives to a Gaussian member, whatever that member's chart.
#pragma once

#include "divfit/families/family.hpp"

namespace divfit {

// Derivatives of the cost in one component's log weight, mean and covariance, the last two in the
// coordinates that its Cholesky factor makes standard.
struct GaussianPull {
  double log_weight = 0;
  Vector mean;
  Matrix covariance;
};

void add_pull(const Member& member, Index part, const Vector& mean, const Matrix& lower,
              const GaussianPull& pull, const VectorOut& gradient);

// outer · inner · outerᵀ
Matrix sandwich(const Matrix& outer, const Matrix& inner);

}  // namespace divfit
