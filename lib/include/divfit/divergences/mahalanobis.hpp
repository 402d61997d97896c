// The Mahalanobis distance √((x − y)ᵀ Σ⁻¹ (x − y)). A singular Σ is refused, with its rank.
#pragma once

#include "divfit/divergences/divergence.hpp"

namespace divfit {

// Between the two means, under the average of the two covariances.
class Mahalanobis final : public Divergence {
 public:
  std::string name() const override { return "mahalanobis"; }
  Estimate between(const Distribution& p, const Distribution& q,
                   const MeasureOptions& options) const override;
};

inline Estimate mahalanobis(const Distribution& p, const Distribution& q,
                            const MeasureOptions& options = {}) {
  return measure(p, q, Mahalanobis{}, options);
}

// From a point to a distribution's mean, under its covariance.
Estimate mahalanobis(const VectorView& point, const Distribution& distribution);
// Between two points.
Estimate mahalanobis(const VectorView& x, const VectorView& y, const MatrixView& covariance);

}  // namespace divfit
