#include "lib/kernels/instruction_sets.hpp"
#include "lib/kernels/pricing.hpp"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/kernels/pricing_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lib/kernels/exp-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace divfit::HWY_NAMESPACE {
namespace {

constexpr double forbidden = std::numeric_limits<double>::infinity();

std::ptrdiff_t find_cheaper(const double* costs, const double* prices, std::ptrdiff_t begin,
                            std::ptrdiff_t count, double threshold) {
  const Doubles d;
  const auto lanes = static_cast<std::ptrdiff_t>(hn::Lanes(d));
  std::ptrdiff_t i = begin;
  for (; i + lanes <= count; i += lanes) {
    const auto cheaper =
        hn::Lt(hn::Sub(hn::LoadU(d, costs + i), hn::LoadU(d, prices + i)), splat(threshold));
    if (!hn::AllFalse(d, cheaper)) return i + hn::FindFirstTrue(d, cheaper);
  }
  while (i < count && !(costs[i] - prices[i] < threshold)) ++i;
  return i;
}

kernels::SoftMinimum find_soft_minimum(const double* costs, const double* prices,
                                       std::ptrdiff_t count, double epsilon) {
  Pack least = splat(forbidden);
  for (std::ptrdiff_t i = 0; i < count; i += hn::Lanes(Doubles{})) {
    least =
        hn::Min(least, hn::Sub(load(costs + i, count - i, forbidden), load(prices + i, count - i)));
  }
  least = hn::MinOfLanes(Doubles{}, least);
  if (hn::GetLane(least) == forbidden) return {forbidden, 0};
  const Pack sharpness = splat(1 / epsilon);
  Pack total = splat(0);
  Pack spent = splat(0);
  for (std::ptrdiff_t i = 0; i < count; i += hn::Lanes(Doubles{})) {
    const Pack cost = load(costs + i, count - i, forbidden);
    const Pack exponent =
        hn::Mul(hn::Sub(least, hn::Sub(cost, load(prices + i, count - i))), sharpness);
    const Pack weight = ShortExp(exponent).value();
    total = hn::Add(total, weight);
    spent = hn::MulAdd(weight, hn::Min(cost, splat(1e308)), spent);
  }
  return {hn::GetLane(least) - epsilon * std::log(lane_sum(total)),
          lane_sum(spent) / lane_sum(total)};
}

}  // namespace
}  // namespace divfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace divfit {
HWY_EXPORT(find_cheaper);
HWY_EXPORT(find_soft_minimum);

std::ptrdiff_t kernels::first_cheaper(const double* costs, const double* prices,
                                      std::ptrdiff_t begin, std::ptrdiff_t count,
                                      double threshold) {
  return HWY_DYNAMIC_DISPATCH(find_cheaper)(costs, prices, begin, count, threshold);
}

kernels::SoftMinimum kernels::soft_minimum(const double* costs, const double* prices,
                                           std::ptrdiff_t count, double epsilon) {
  return HWY_DYNAMIC_DISPATCH(find_soft_minimum)(costs, prices, count, epsilon);
}

}  // namespace divfit
#endif
