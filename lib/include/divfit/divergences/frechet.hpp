// The Fréchet distance: W2 between the Gaussians with the same means and covariances,
// √(‖μ₁ − μ₂‖² + tr(Σ₁ + Σ₂ − 2 (Σ₁Σ₂)^½)). Its square is the FID score. Either Σ may be singular.
#pragma once

#include "divfit/divergences/divergence.hpp"

namespace divfit {

class Frechet final : public Divergence {
 public:
  std::string name() const override { return "frechet"; }
  Estimate between(const Distribution& p, const Distribution& q,
                   const MeasureOptions& options) const override;
};

inline Estimate frechet(const Distribution& p, const Distribution& q,
                        const MeasureOptions& options = {}) {
  return measure(p, q, Frechet{}, options);
}

Estimate frechet(const VectorView& mean_p, const MatrixView& covariance_p, const VectorView& mean_q,
                 const MatrixView& covariance_q, const MeasureOptions& options = {});

}  // namespace divfit
