// An f-divergence is finish(∫ q f(p/q)), for a convex f with f(1) = f′(1) = 0, so that no term is
// negative. A term scales with (p, q), so callers fold quadrature weights into both logarithms.
#pragma once

#include "divfit/divergences/divergence.hpp"

namespace divfit {

class FDivergence : public Divergence {
 public:
  // values[i] = q f(p/q), and slopes[i] is its derivative in log q. Either logarithm may be −inf.
  // Runs on the calling thread.
  virtual void terms(const VectorView& log_p, const VectorView& log_q, VectorOut values,
                     VectorOut slopes) const = 0;
  // f(0): the cost of each unit of q's mass where p is 0. May be +inf.
  virtual double cost_where_p_is_zero() const = 0;
  // lim f(t)/t: the cost of each unit of p's mass where q is 0. May be +inf.
  virtual double cost_where_q_is_zero() const = 0;
  // An increasing function, such as the square root that makes Hellinger a distance.
  virtual double finish(double sum) const { return sum; }

  // Σ q f(p/q) over masses, on the calling thread. The fallback goes through `terms`.
  virtual double sum_over_masses(const VectorView& p, const VectorView& q) const;

  Estimate between(const Distribution& p, const Distribution& q,
                   const MeasureOptions& options) const override;
};

}  // namespace divfit
