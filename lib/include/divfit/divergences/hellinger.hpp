// The Hellinger distance √(1 − ∫ √(pq)), a metric with values in [0, 1].
#pragma once

#include <cmath>

#include "divfit/divergences/alpha_divergence.hpp"

namespace divfit {

class Hellinger final : public AlphaDivergence {
 public:
  Hellinger() : AlphaDivergence(0.5) {}
  std::string name() const override { return "hellinger"; }
  double from_log_form(double log_form) const override {
    return std::sqrt(-std::expm1(-log_form / 4));
  }
};

inline Estimate hellinger(const Distribution& p, const Distribution& q,
                          const MeasureOptions& options = {}) {
  return measure(p, q, Hellinger{}, options);
}

}  // namespace divfit
