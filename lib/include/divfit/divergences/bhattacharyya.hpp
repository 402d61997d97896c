// The Bhattacharyya coefficient BC = ∫ √(pq), and the distance −log BC.
#pragma once

#include "divfit/divergences/alpha_divergence.hpp"

namespace divfit {

class Bhattacharyya final : public AlphaDivergence {
 public:
  Bhattacharyya() : AlphaDivergence(0.5) {}
  std::string name() const override { return "bhattacharyya"; }
  double information_power() const override { return 1; }
  double from_log_form(double log_form) const override { return log_form / 4; }
};

inline Estimate bhattacharyya(const Distribution& p, const Distribution& q,
                              const MeasureOptions& options = {}) {
  return measure(p, q, Bhattacharyya{}, options);
}

Estimate bhattacharyya_coefficient(const Distribution& p, const Distribution& q,
                                   const MeasureOptions& options = {});

}  // namespace divfit
