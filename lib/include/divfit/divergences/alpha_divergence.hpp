// The f-divergences with f(t) = (t^α − 1 − α(t − 1)) / (α(α − 1)), which include both KLs as the
// limits α = 1 and α = 0. All are functions of the one integral ∫ p^α q^(1−α).
#pragma once

#include "divfit/divergences/f_divergence.hpp"

namespace divfit {

class AlphaDivergence : public FDivergence {
 public:
  double order() const { return order_; }

  void terms(const VectorView& log_p, const VectorView& log_q, VectorOut values,
             VectorOut slopes) const override;
  double cost_where_p_is_zero() const override { return order_ > 0 ? 1 / order_ : infinity; }
  double cost_where_q_is_zero() const override { return order_ < 1 ? 1 / (1 - order_) : infinity; }
  double finish(double sum) const override;
  double sum_over_masses(const VectorView& p, const VectorView& q) const override;
  Estimate between(const Distribution& p, const Distribution& q,
                   const MeasureOptions& options) const override;

  // The value, given log(∫ p^α q^(1−α)) / (α(α − 1)). That form keeps its digits both when p and q
  // are close and when the integral underflows or overflows.
  virtual double from_log_form(double log_form) const { return log_form; }

 protected:
  explicit AlphaDivergence(double order) : order_(order) {}

 private:
  double order_;
};

}  // namespace divfit
