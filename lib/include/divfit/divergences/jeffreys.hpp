// Jeffreys' divergence KL(p‖q) + KL(q‖p).
#pragma once

#include "divfit/divergences/f_divergence.hpp"

namespace divfit {

class Jeffreys final : public FDivergence {
 public:
  std::string name() const override { return "jeffreys"; }
  double information_power() const override { return 1; }
  void terms(const VectorView& log_p, const VectorView& log_q, VectorOut values,
             VectorOut slopes) const override;
  double cost_where_p_is_zero() const override { return infinity; }
  double cost_where_q_is_zero() const override { return infinity; }
  double sum_over_masses(const VectorView& p, const VectorView& q) const override;
  Estimate between(const Distribution& p, const Distribution& q,
                   const MeasureOptions& options) const override;
};

inline Estimate jeffreys(const Distribution& p, const Distribution& q,
                         const MeasureOptions& options = {}) {
  return measure(p, q, Jeffreys{}, options);
}

}  // namespace divfit
