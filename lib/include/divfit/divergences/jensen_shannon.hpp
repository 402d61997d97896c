// The Jensen–Shannon divergence ½ KL(p‖m) + ½ KL(q‖m) with m = (p + q)/2, which is at most log 2,
// and its square root, which is a metric.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "divfit/divergences/f_divergence.hpp"

namespace divfit {

class JensenShannon : public FDivergence {
 public:
  std::string name() const override { return "js"; }
  double information_power() const override { return 1; }
  void terms(const VectorView& log_p, const VectorView& log_q, VectorOut values,
             VectorOut slopes) const override;
  double cost_where_p_is_zero() const override { return std::numbers::ln2 / 2; }
  double cost_where_q_is_zero() const override { return std::numbers::ln2 / 2; }
  // Masses sum to 1 only to rounding, which must not carry the value past its bound.
  double finish(double sum) const override { return std::min(sum, std::numbers::ln2); }
  double sum_over_masses(const VectorView& p, const VectorView& q) const override;
};

class JensenShannonDistance final : public JensenShannon {
 public:
  std::string name() const override { return "js-distance"; }
  double information_power() const override { return 0.5; }
  double finish(double sum) const override { return std::sqrt(JensenShannon::finish(sum)); }
};

inline Estimate js(const Distribution& p, const Distribution& q,
                   const MeasureOptions& options = {}) {
  return measure(p, q, JensenShannon{}, options);
}

inline Estimate js_distance(const Distribution& p, const Distribution& q,
                            const MeasureOptions& options = {}) {
  return measure(p, q, JensenShannonDistance{}, options);
}

}  // namespace divfit
