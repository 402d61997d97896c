// Pearson's chi-squared divergence ∫ (p − q)² / q.
#pragma once

#include <cmath>

#include "divfit/divergences/alpha_divergence.hpp"

namespace divfit {

class ChiSquared final : public AlphaDivergence {
 public:
  ChiSquared() : AlphaDivergence(2) {}
  std::string name() const override { return "chi-squared"; }
  double from_log_form(double log_form) const override { return std::expm1(2 * log_form); }
};

inline Estimate chi_squared(const Distribution& p, const Distribution& q,
                            const MeasureOptions& options = {}) {
  return measure(p, q, ChiSquared{}, options);
}

}  // namespace divfit
