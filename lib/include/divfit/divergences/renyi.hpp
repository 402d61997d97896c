// The Rényi divergence log(∫ p^α q^(1−α)) / (α − 1), of any order α in [0, ∞]. Order 1 is KL(p‖q),
// order 0 is −log q(p > 0) and order ∞ is log sup p/q; the last two can be measured but not fitted.
#pragma once

#include "divfit/divergences/alpha_divergence.hpp"

namespace divfit {

class Renyi final : public AlphaDivergence {
 public:
  explicit Renyi(double order);
  std::string name() const override;
  double information_power() const override { return 1; }
  double from_log_form(double log_form) const override { return order() * log_form; }
  void terms(const VectorView& log_p, const VectorView& log_q, VectorOut values,
             VectorOut slopes) const override;
  Estimate between(const Distribution& p, const Distribution& q,
                   const MeasureOptions& options) const override;
};

inline Estimate renyi(const Distribution& p, const Distribution& q, double order,
                      const MeasureOptions& options = {}) {
  return measure(p, q, Renyi{order}, options);
}

}  // namespace divfit
