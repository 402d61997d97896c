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

// Every term scales with its masses. This factor lifts subnormal masses into the normal range, and
// leaves room for the product of two. A zero becomes `vanishing`, far below any lifted mass.
constexpr double lift = 0x1p511;
constexpr double vanishing = 0x1p-700;

HWY_INLINE Pack lifted(Pack masses) { return hn::MulAdd(masses, splat(lift), splat(vanishing)); }

// +inf where q is 0 and p is not, and 0 elsewhere.
HWY_INLINE Pack infinite_if_unmatched(Pack p, Pack q) {
  return hn::IfThenElseZero(hn::And(hn::Eq(q, splat(0)), hn::Ne(p, q)),
                            splat(std::numeric_limits<double>::infinity()));
}

HWY_INLINE Pack lifted_kl(Pack p, Pack q) {
  return LogRatio(lifted(p), lifted(q)).kl_term(lifted(p), lifted(q));
}

HWY_INLINE Pack lifted_jeffreys(Pack p, Pack q) {
  return hn::MulAdd(hn::Sub(lifted(p), lifted(q)), LogRatio(lifted(p), lifted(q)).value(),
                    infinite_if_unmatched(hn::Max(p, q), hn::Min(p, q)));
}

HWY_INLINE Pack lifted_js(Pack p, Pack q) {
  return js_term(lifted(p), lifted(q), hn::Sub(lifted(p), lifted(q)));
}

HWY_INLINE Pack lifted_root_gap(Pack p, Pack q) {
  const Pack gap = hn::Sub(lifted(p), lifted(q));
  const Pack root = hn::Sqrt(hn::Mul(lifted(p), lifted(q)));
  return hn::Mul(gap, hn::Div(gap, hn::MulAdd(root, splat(2), hn::Add(lifted(p), lifted(q)))));
}

HWY_INLINE Pack chi_squared(Pack p, Pack q) {
  const Pack gap = hn::Sub(p, q);
  return hn::IfThenZeroElse(hn::Eq(p, q), hn::Mul(gap, hn::Div(gap, q)));
}

HWY_INLINE Pack absolute_gap(Pack p, Pack q) { return hn::Abs(hn::Sub(p, q)); }

// If `needs_q`, the sum is +inf where q is 0 and p is not. That is looked for only if q has a 0.
template <Pack (*term)(Pack, Pack), bool needs_q = false>
double sum_terms(const double* p, const double* q, std::ptrdiff_t count) {
  const Doubles d;
  constexpr std::ptrdiff_t lanes = hn::MaxLanes(d);
  constexpr std::ptrdiff_t group = 4 * lanes;
  constexpr std::ptrdiff_t lookahead = 256;
  Pack sum = splat(0);
  Pack least_q = splat(1);
  std::ptrdiff_t i = 0;
  for (; i + group <= count; i += group) {
    // The terms are long enough to keep the processor from reaching far ahead for memory itself.
    const std::ptrdiff_t ahead = HWY_MIN(i + lookahead, count - group);
#pragma GCC unroll 4
    for (std::ptrdiff_t at = 0; at < group; at += lanes) {
      hwy::Prefetch(p + ahead + at);
      hwy::Prefetch(q + ahead + at);
    }
#pragma GCC unroll 4
    for (std::ptrdiff_t at = 0; at < group; at += lanes) {
      const Pack own_q = hn::LoadU(d, q + i + at);
      sum = hn::Add(sum, term(hn::LoadU(d, p + i + at), own_q));
      if (needs_q) least_q = hn::Min(least_q, own_q);
    }
  }
  if constexpr (needs_q) {
    const std::ptrdiff_t clear = hn::AllFalse(d, hn::Eq(least_q, splat(0))) ? i : 0;
    sum =
        hn::Add(sum, splat(sum_terms<infinite_if_unmatched>(p + clear, q + clear, count - clear)));
  }
  for (; i < count; i += lanes)
    sum = hn::Add(sum, term(load(p + i, count - i), load(q + i, count - i)));
  return lane_sum(sum);
}

double sum_kl(const double* p, const double* q, std::ptrdiff_t count) {
  return sum_terms<lifted_kl, true>(p, q, count) / lift;
}

double sum_jeffreys(const double* p, const double* q, std::ptrdiff_t count) {
  return sum_terms<lifted_jeffreys>(p, q, count) / lift;
}

double sum_js(const double* p, const double* q, std::ptrdiff_t count) {
  return sum_terms<lifted_js>(p, q, count) / lift;
}

double sum_squared_root_gaps(const double* p, const double* q, std::ptrdiff_t count) {
  return sum_terms<lifted_root_gap>(p, q, count) / lift;
}

double sum_chi_squared(const double* p, const double* q, std::ptrdiff_t count) {
  // The division cannot be relied on for +inf: Highway's portable code may take x/0 as 0.
  return sum_terms<chi_squared, true>(p, q, count);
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
    const Pack ratio = hn::IfThenElseZero(hn::Gt(hn::Min(a, b), zero), LogRatio(a, b).value());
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
