#include "divfit/divergences/custom_f_divergence.hpp"

#include <algorithm>
#include <cmath>

#include "lib/divergences/term_arrays.hpp"

namespace divfit {
namespace {

// f is called for |log t| up to 3 strides. Further out it goes on as it did over the last two,
// which is exact for logarithms and powers.
constexpr double tail_stride = 25;
constexpr double tail_start = 3 * tail_stride;

}  // namespace

void CustomFDivergence::prepare(const FLimits& limits) {
  const Tangent at_one = f_(1);
  if (!std::isfinite(at_one.value + at_one.slope) || std::abs(at_one.value) > 1e-12) {
    reject("{}: f(1) is {} and f′(1) is {}, but they must be 0 and finite", name_, at_one.value,
           at_one.slope);
  }
  slope_at_one_ = at_one.slope;
  double last_slope = -infinity;
  for (int step = -40; step <= 40; ++step) {
    const double t = std::exp(step / 4.0);
    const double slope = f_(t).slope;
    if (std::isnan(slope) || slope < last_slope - 1e-9 * (1 + std::abs(last_slope))) {
      reject("{}: f must be convex, but its slope falls from {} to {} at t = {}", name_, last_slope,
             slope, t);
    }
    last_slope = slope;
  }
  low_ = find_tail(-1);
  high_ = find_tail(1);
  if (limits.at_zero) low_.limit = *limits.at_zero + slope_at_one_;
  if (limits.slope_at_infinity) high_.limit = *limits.slope_at_infinity - slope_at_one_;
  for (const double limit : {low_.limit, high_.limit}) {
    if (std::isnan(limit) || limit < 0) {
      reject("{}: a limit lies {} above f's tangent at 1, so f cannot be convex", name_, limit);
    }
  }
}

CustomFDivergence::Tail CustomFDivergence::find_tail(double sign) const {
  const auto at = [&](int strides) { return near_term(sign * strides * tail_stride).value; };
  const double last = at(3);
  if (!std::isfinite(last)) return {infinity, 0, 0, infinity};
  const double step = last - at(2);
  const double growth = step / (at(2) - at(1));
  if (step <= 1e-14 * last || !std::isfinite(growth) || growth <= 0) return {last, 0, 0, last};
  const double limit = growth < 0.99 ? last + step * growth / (1 - growth) : infinity;
  return {last, step, std::log(growth), limit};
}

// The term and its slope, per unit of the larger of p and q.
CustomFDivergence::Tangent CustomFDivergence::near_term(double log_ratio) const {
  const double t = std::exp(log_ratio);
  const double gap = std::expm1(log_ratio);
  const Tangent f = f_(t);
  double value = f.value - slope_at_one_ * gap;
  if (std::abs(gap) < 0.01) {
    // Here f's own formula cancels, and its slope does so far less: integrate that
    // (Gauss–Legendre).
    const auto slope_at = [&](double share) { return f_(1 + share * gap).slope - slope_at_one_; };
    const double offset = std::sqrt(0.15);
    value =
        gap * (5 * slope_at(0.5 - offset) + 8 * slope_at(0.5) + 5 * slope_at(0.5 + offset)) / 18;
  }
  const double unit = std::max(t, 1.0);
  return {std::max(value, 0.0) / unit, (value - t * (f.slope - slope_at_one_)) / unit};
}

CustomFDivergence::Tangent CustomFDivergence::term(double log_p, double log_q) const {
  if (log_p == log_q) return {};
  const double log_ratio = log_p - log_q;
  const double log_larger = std::max(log_p, log_q);
  const double larger = std::exp(log_larger);
  if (std::abs(log_ratio) <= tail_start) {
    const Tangent unit = near_term(log_ratio);
    return {larger * unit.value, larger * unit.slope};
  }

  const Tail& tail = log_ratio > 0 ? high_ : low_;
  double value = 0;
  double rate = 0;  // the value's growth with |log_ratio|
  if (std::isinf(log_ratio) || std::isinf(tail.last)) {
    value = std::isinf(tail.limit) ? infinity : larger * tail.limit;
  } else {
    const double strides = (std::abs(log_ratio) - tail_start) / tail_stride;
    const bool linear = std::abs(tail.log_growth) < 1e-9;
    const double grown = linear ? larger : std::exp(log_larger + strides * tail.log_growth);
    const double amplitude = linear ? tail.step : -tail.step / std::expm1(-tail.log_growth);
    value = larger * tail.last + amplitude * (linear ? larger * strides : grown - larger);
    rate = amplitude * grown * (linear ? 1 : tail.log_growth) / tail_stride;
  }
  return {value, log_ratio > 0 ? -rate : value + rate};
}

void CustomFDivergence::terms(const VectorView& log_p, const VectorView& log_q, VectorOut values,
                              VectorOut slopes) const {
  const kernels::TermArrays arrays = term_arrays(log_p, log_q, values, slopes);
  for (Index i = 0; i < arrays.count; ++i) {
    const Tangent result = term(log_p[i], log_q[i]);
    values[i] = result.value;
    slopes[i] = result.slope;
  }
}

}  // namespace divfit
