// The total variation distance ½ ∫ |p − q|: the most that p and q can differ on one event.
#pragma once

#include <algorithm>

#include "divfit/divergences/f_divergence.hpp"

namespace divfit {

class TotalVariation final : public FDivergence {
 public:
  std::string name() const override { return "total-variation"; }
  void terms(const VectorView& log_p, const VectorView& log_q, VectorOut values,
             VectorOut slopes) const override;
  double cost_where_p_is_zero() const override { return 0.5; }
  double cost_where_q_is_zero() const override { return 0.5; }
  // Masses sum to 1 only to rounding, which must not carry the value past its bound.
  double finish(double sum) const override { return std::min(sum, 1.0); }
  double sum_over_masses(const VectorView& p, const VectorView& q) const override;
};

inline Estimate total_variation(const Distribution& p, const Distribution& q,
                                const MeasureOptions& options = {}) {
  return measure(p, q, TotalVariation{}, options);
}

}  // namespace divfit
