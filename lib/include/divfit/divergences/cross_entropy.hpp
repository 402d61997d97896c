// Entropy −∫ p log p, and cross-entropy −∫ p log q, which is entropy plus KL(p‖q). For samples
// against a density, the cross-entropy is their mean negative log likelihood.
#pragma once

#include "divfit/divergences/divergence.hpp"

namespace divfit {

class CrossEntropy final : public Divergence {
 public:
  std::string name() const override { return "cross-entropy"; }
  double information_power() const override { return 1; }
  Estimate between(const Distribution& p, const Distribution& q,
                   const MeasureOptions& options) const override;
};

inline Estimate cross_entropy(const Distribution& p, const Distribution& q,
                              const MeasureOptions& options = {}) {
  return measure(p, q, CrossEntropy{}, options);
}

Estimate entropy(const Distribution& p, const MeasureOptions& options = {});

}  // namespace divfit
