#include "lib/kernels/elementwise.hpp"
#include "lib/kernels/instruction_sets.hpp"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/kernels/elementwise_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lib/kernels/vector_math-inl.hpp"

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

void mix_rows(double* terms, std::ptrdiff_t rows, std::ptrdiff_t columns, std::ptrdiff_t stride,
              const double* weights, double* out) {
  for (std::ptrdiff_t i = 0; i < rows; i += hn::Lanes(Doubles{})) {
    const std::ptrdiff_t left = rows - i;
    Pack peak = splat(minus_infinity);
    for (std::ptrdiff_t k = 0; k < columns; ++k) {
      if (weights[k] > 0) peak = hn::Max(peak, load(terms + k * stride + i, left));
    }
    const auto ordinary = hn::IsFinite(peak);
    Pack sum = splat(0);
    for (std::ptrdiff_t k = 0; k < columns; ++k) {
      double* term = terms + k * stride + i;
      const Pack relative = exp(hn::Min(hn::Sub(load(term, left), peak), splat(0)));
      const Pack share = hn::IfThenElseZero(ordinary, hn::Mul(splat(weights[k]), relative));
      store(share, term, left);
      sum = hn::Add(sum, share);
    }
    sum = hn::IfThenElse(ordinary, sum, splat(1));
    store(hn::Add(peak, log(sum)), out + i, left);
    const Pack scale = hn::Div(splat(1), sum);
    for (std::ptrdiff_t k = 0; k < columns; ++k) {
      double* term = terms + k * stride + i;
      store(hn::Mul(load(term, left), scale), term, left);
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
                  const double* weights, double* out) {
  HWY_DYNAMIC_DISPATCH(mix_rows)(terms, rows, columns, stride, weights, out);
}

}  // namespace divfit
#endif
