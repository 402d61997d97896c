#include "lib/kernels/f_sums.hpp"
#include "lib/kernels/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/kernels/f_sums_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>

#include "lib/kernels/log_ratio-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace divfit::HWY_NAMESPACE {
namespace {

// Every term scales with its masses, and this factor lifts subnormal masses into the normal range.
constexpr double lift = 0x1p200;

HWY_INLINE Pack lifted_kl(Pack p, Pack q) { return kl_term(p, q, hn::Sub(p, q)); }
HWY_INLINE Pack lifted_js(Pack p, Pack q) { return js_term(p, q, hn::Sub(p, q)); }
HWY_INLINE Pack absolute_gap(Pack p, Pack q) { return hn::Abs(hn::Sub(p, q)); }

HWY_INLINE Pack lifted_jeffreys(Pack p, Pack q) {
  const Pack gap = hn::Sub(p, q);
  const Pack term = hn::IfThenElse(hn::Eq(hn::Min(p, q), splat(0)),
                                   splat(std::numeric_limits<double>::infinity()),
                                   hn::Mul(gap, LogRatio(p, q, gap).value()));
  return hn::IfThenZeroElse(hn::Eq(p, q), term);
}

// (p − q)² / denominator, in an order that does not underflow.
HWY_INLINE Pack squared_gap_over(Pack p, Pack q, Pack denominator) {
  const Pack gap = hn::Sub(p, q);
  return hn::IfThenZeroElse(hn::Eq(p, q), hn::Mul(gap, hn::Div(gap, denominator)));
}

HWY_INLINE Pack chi_squared(Pack p, Pack q) { return squared_gap_over(p, q, q); }

HWY_INLINE Pack squared_root_gap(Pack p, Pack q) {
  const Pack roots = hn::Add(hn::Sqrt(p), hn::Sqrt(q));
  return squared_gap_over(p, q, hn::Mul(roots, roots));
}

template <Pack (*term)(Pack, Pack)>
double sum_terms(const double* p, const double* q, std::ptrdiff_t count, double scale = lift) {
  const Doubles d;
  const auto lanes = static_cast<std::ptrdiff_t>(hn::Lanes(d));
  constexpr std::ptrdiff_t lookahead = 256;
  const Pack factor = splat(scale);
  Pack sum = splat(0);
  std::ptrdiff_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    // The terms are long enough to keep the processor from reaching far ahead for memory itself.
    const std::ptrdiff_t ahead = HWY_MIN(i + lookahead, count - 1);
    hwy::Prefetch(p + ahead);
    hwy::Prefetch(q + ahead);
    sum = hn::Add(sum,
                  term(hn::Mul(hn::LoadU(d, p + i), factor), hn::Mul(hn::LoadU(d, q + i), factor)));
  }
  if (i < count) {
    sum = hn::Add(sum, term(hn::Mul(load(p + i, count - i), factor),
                            hn::Mul(load(q + i, count - i), factor)));
  }
  return lane_sum(sum) / scale;
}

double sum_kl(const double* p, const double* q, std::ptrdiff_t count) {
  return sum_terms<lifted_kl>(p, q, count);
}

double sum_jeffreys(const double* p, const double* q, std::ptrdiff_t count) {
  return sum_terms<lifted_jeffreys>(p, q, count);
}

double sum_js(const double* p, const double* q, std::ptrdiff_t count) {
  return sum_terms<lifted_js>(p, q, count);
}

double sum_squared_root_gaps(const double* p, const double* q, std::ptrdiff_t count) {
  return sum_terms<squared_root_gap>(p, q, count);
}

// Not lifted, since its terms may be near the largest double.
double sum_chi_squared(const double* p, const double* q, std::ptrdiff_t count) {
  return sum_terms<chi_squared>(p, q, count, 1);
}

double sum_absolute_gaps(const double* p, const double* q, std::ptrdiff_t count) {
  return sum_terms<absolute_gap>(p, q, count);
}

void write_relative_logs(const double* p, const double* q, std::ptrdiff_t count, double* log_p,
                         double* log_q) {
  const Pack zero = splat(0);
  const Pack nothing = splat(-std::numeric_limits<double>::infinity());
  for (std::ptrdiff_t i = 0; i < count; i += hn::Lanes(Doubles{})) {
    const Pack a = hn::Mul(load(p + i, count - i), splat(lift));
    const Pack b = hn::Mul(load(q + i, count - i), splat(lift));
    const Pack ratio =
        hn::IfThenElseZero(hn::Gt(hn::Min(a, b), zero), LogRatio(a, b, hn::Sub(a, b)).value());
    store(hn::IfThenElse(hn::Eq(a, zero), nothing, hn::Min(ratio, zero)), log_p + i, count - i);
    store(hn::IfThenElse(hn::Eq(b, zero), nothing, hn::Min(hn::Neg(ratio), zero)), log_q + i,
          count - i);
  }
}

}  // namespace
}  // namespace divfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace divfit {
HWY_EXPORT(sum_kl);
HWY_EXPORT(sum_jeffreys);
HWY_EXPORT(sum_js);
HWY_EXPORT(sum_squared_root_gaps);
HWY_EXPORT(sum_chi_squared);
HWY_EXPORT(sum_absolute_gaps);
HWY_EXPORT(write_relative_logs);

double kernels::kl_sum(const double* p, const double* q, std::ptrdiff_t count) {
  return HWY_DYNAMIC_DISPATCH(sum_kl)(p, q, count);
}

double kernels::jeffreys_sum(const double* p, const double* q, std::ptrdiff_t count) {
  return HWY_DYNAMIC_DISPATCH(sum_jeffreys)(p, q, count);
}

double kernels::js_sum(const double* p, const double* q, std::ptrdiff_t count) {
  return HWY_DYNAMIC_DISPATCH(sum_js)(p, q, count);
}

double kernels::squared_root_gap_sum(const double* p, const double* q, std::ptrdiff_t count) {
  return HWY_DYNAMIC_DISPATCH(sum_squared_root_gaps)(p, q, count);
}

double kernels::chi_squared_sum(const double* p, const double* q, std::ptrdiff_t count) {
  return HWY_DYNAMIC_DISPATCH(sum_chi_squared)(p, q, count);
}

double kernels::absolute_gap_sum(const double* p, const double* q, std::ptrdiff_t count) {
  return HWY_DYNAMIC_DISPATCH(sum_absolute_gaps)(p, q, count);
}

void kernels::relative_logs(const double* p, const double* q, std::ptrdiff_t count, double* log_p,
                            double* log_q) {
  HWY_DYNAMIC_DISPATCH(write_relative_logs)(p, q, count, log_p, log_q);
}

}  // namespace divfit
#endif
