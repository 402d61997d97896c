#include "lib/kernels/elementwise.hpp"
#include "lib/kernels/instruction_sets.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/kernels/elementwise_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lib/kernels/exp-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace divfit::HWY_NAMESPACE {
namespace {

constexpr double minus_infinity = -std::numeric_limits<double>::infinity();

double exp_array(const double* in, std::ptrdiff_t count, double shift, double* out) {
  Pack sum = splat(0);
  for (std::ptrdiff_t i = 0; i < count; i += hn::Lanes(Doubles{})) {
    const Pack value = exp(hn::Add(load(in + i, count - i, minus_infinity), splat(shift)));
    store(value, out + i, count - i);
    sum = hn::Add(sum, value);
  }
  return lane_sum(sum);
}

void log_array(const double* in, std::ptrdiff_t count, double* out) {
  for (std::ptrdiff_t i = 0; i < count; i += hn::Lanes(Doubles{})) {
    store(log(load(in + i, count - i, 1)), out + i, count - i);
  }
}

double log_sum_exp_array(const double* in, std::ptrdiff_t count) {
  Pack largest = splat(minus_infinity);
  for (std::ptrdiff_t i = 0; i < count; i += hn::Lanes(Doubles{})) {
    largest = hn::Max(largest, load(in + i, count - i, minus_infinity));
  }
  const double peak = hn::GetLane(hn::MaxOfLanes(Doubles{}, largest));
  if (!std::isfinite(peak)) return peak;
  Pack sum = splat(0);
  for (std::ptrdiff_t i = 0; i < count; i += hn::Lanes(Doubles{})) {
    sum = hn::Add(sum, exp(hn::Sub(load(in + i, count - i, minus_infinity), splat(peak))));
  }
  return peak + std::log(lane_sum(sum));
}

// Separate short loops over a strip keep many exponentials in flight at once.
void mix_rows(double* terms, std::ptrdiff_t rows, std::ptrdiff_t columns, std::ptrdiff_t stride,
              const double* weights, double* out, double least_share) {
  constexpr std::ptrdiff_t lanes = hn::MaxLanes(Doubles{});
  constexpr std::ptrdiff_t most_packs = 32;
  Pack peaks[most_packs];
  Pack sums[most_packs];
  for (std::ptrdiff_t begin = 0; begin < rows; begin += most_packs * lanes) {
    const std::ptrdiff_t count = std::min(most_packs * lanes, rows - begin);
    const auto each_pack = [count](auto body) HWY_ATTR {
      for (std::ptrdiff_t i = 0; i < count / lanes; ++i) body(i, i * lanes, lanes);
      if (count % lanes > 0) body(count / lanes, count - count % lanes, count % lanes);
    };
    each_pack([&](auto i, auto, auto) HWY_ATTR {
      peaks[i] = splat(minus_infinity);
      sums[i] = splat(0);
    });
    for (std::ptrdiff_t k = 0; k < columns; ++k) {
      if (weights[k] == 0) continue;
      const double* column = terms + k * stride + begin;
      each_pack([&](auto i, auto at, auto size)
                    HWY_ATTR { peaks[i] = hn::Max(peaks[i], load(column + at, size)); });
    }
    for (std::ptrdiff_t k = 0; k < columns; ++k) {
      double* column = terms + k * stride + begin;
      const Pack weight = splat(weights[k]);
      each_pack([&](auto i, auto at, auto size) HWY_ATTR {
        const Pack below = hn::Sub(load(column + at, size), peaks[i]);
        // This drops NaN, and shares that would be slow subnormals once weighted.
        const auto counts = hn::And(hn::Gt(below, splat(-600)), hn::Le(below, splat(0)));
        const Pack share = hn::IfThenElseZero(
            counts, hn::Mul(weight, ShortExp(hn::IfThenElseZero(counts, below)).value()));
        store(share, column + at, size);
        sums[i] = hn::Add(sums[i], share);
      });
    }
    each_pack([&](auto i, auto at, auto size) HWY_ATTR {
      const Pack sum = hn::IfThenElse(hn::IsFinite(peaks[i]), sums[i], splat(1));
      store(hn::Add(peaks[i], log(sum)), out + begin + at, size);
      sums[i] = hn::Div(splat(1), sum);
    });
    for (std::ptrdiff_t k = 0; k < columns; ++k) {
      double* column = terms + k * stride + begin;
      each_pack([&](auto i, auto at, auto size) HWY_ATTR {
        const Pack share = hn::Mul(load(column + at, size), sums[i]);
        store(hn::IfThenZeroElse(hn::Lt(share, splat(least_share)), share), column + at, size);
      });
    }
  }
}

}  // namespace
}  // namespace divfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace divfit {
HWY_EXPORT(exp_array);
HWY_EXPORT(log_array);
HWY_EXPORT(log_sum_exp_array);
HWY_EXPORT(mix_rows);

double kernels::exp(const double* in, std::ptrdiff_t count, double shift, double* out) {
  return HWY_DYNAMIC_DISPATCH(exp_array)(in, count, shift, out);
}

void kernels::log(const double* in, std::ptrdiff_t count, double* out) {
  HWY_DYNAMIC_DISPATCH(log_array)(in, count, out);
}

double kernels::log_sum_exp(const double* in, std::ptrdiff_t count) {
  return HWY_DYNAMIC_DISPATCH(log_sum_exp_array)(in, count);
}

void kernels::mix(double* terms, std::ptrdiff_t rows, std::ptrdiff_t columns, std::ptrdiff_t stride,
                  const double* weights, double* out, double least_share) {
  HWY_DYNAMIC_DISPATCH(mix_rows)(terms, rows, columns, stride, weights, out, least_share);
}

}  // namespace divfit
#endif
