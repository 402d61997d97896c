#include "lib/kernels/f_terms.hpp"
#include "lib/kernels/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/kernels/f_terms_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lib/kernels/exp-inl.hpp"
#include "lib/kernels/log_ratio-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace divfit::HWY_NAMESPACE {
namespace {

constexpr double inf = std::numeric_limits<double>::infinity();

struct Term {
  Pack value;
  Pack slope;
};

// Two masses, as the larger and the ratio of the smaller to it.
struct Pair {
  Pack log_p;
  Pack log_q;
  hn::Mask<Doubles> p_larger;
  Pack gap;  // −|log p − log q|
  Decay ratio;
  Pack larger;

  HWY_INLINE Pair(Pack log_of_p, Pack log_of_q)
      : log_p(log_of_p),
        log_q(log_of_q),
        p_larger(hn::Gt(log_p, log_q)),
        gap(hn::IfThenZeroElse(hn::Eq(log_p, log_q), hn::Neg(hn::Abs(hn::Sub(log_p, log_q))))),
        ratio(gap),
        larger(exp(hn::Max(log_p, log_q))) {}

  HWY_INLINE Pack p() const {
    return hn::IfThenElse(p_larger, larger, hn::Mul(larger, ratio.value));
  }
  HWY_INLINE Pack q() const {
    return hn::IfThenElse(p_larger, hn::Mul(larger, ratio.value), larger);
  }
  HWY_INLINE Pack q_minus_p() const {
    const Pack shortfall = hn::Mul(larger, ratio.less_one);
    return hn::IfThenElse(p_larger, shortfall, hn::Neg(shortfall));
  }
  // An infinite factor outweighs a mass that has only underflowed.
  HWY_INLINE Pack times_larger(Pack factor) const {
    return hn::IfThenElse(hn::Eq(factor, splat(inf)), factor, hn::Mul(larger, factor));
  }
  // ratio × log ratio, which is 0 where the ratio is.
  HWY_INLINE Pack weighted_gap() const { return hn::Mul(ratio.value, hn::Max(gap, splat(-1000))); }
  // The KL term from the smaller mass to the larger, per unit of the larger.
  HWY_INLINE Pack kl_of_smaller() const {
    return hn::IfThenElse(ratio.small, hn::MulSub(gap, ratio.less_one, ratio.remainder),
                          hn::Sub(weighted_gap(), ratio.less_one));
  }
};

HWY_INLINE Term forward_kl(const Pair& pair) {
  return {
      pair.times_larger(hn::IfThenElse(pair.p_larger, pair.ratio.remainder, pair.kl_of_smaller())),
      pair.q_minus_p()};
}

HWY_INLINE Term reverse_kl(const Pair& pair) {
  return {
      pair.times_larger(hn::IfThenElse(pair.p_larger, pair.kl_of_smaller(), pair.ratio.remainder)),
      pair.times_larger(hn::IfThenElse(pair.p_larger, pair.weighted_gap(), hn::Neg(pair.gap)))};
}

HWY_INLINE Term jeffreys(const Pair& pair) {
  return {pair.times_larger(hn::Mul(pair.gap, pair.ratio.less_one)),
          hn::Add(pair.q_minus_p(), reverse_kl(pair).slope)};
}

HWY_INLINE Term jensen_shannon(const Pair& pair) {
  const Pack one = splat(1);
  const Pack difference = hn::Neg(pair.ratio.less_one);
  const Pack half = hn::Mul(difference, splat(0.5));
  const Pack larger_over_middle = LogRatio(one, hn::Sub(one, half), half).value();
  const Pack slope = hn::IfThenElse(
      pair.p_larger, hn::MulAdd(pair.ratio.value, larger_over_middle, pair.weighted_gap()),
      larger_over_middle);
  return {hn::Mul(pair.larger, js_term(one, hn::Max(pair.ratio.value, splat(1e-200)), difference)),
          hn::Mul(pair.larger, hn::Mul(slope, splat(0.5)))};
}

HWY_INLINE Term total_variation(const Pair& pair) {
  const Pack half_q = hn::IfThenZeroElse(hn::Eq(pair.gap, splat(0)), hn::Mul(pair.q(), splat(0.5)));
  return {hn::Mul(hn::Abs(pair.q_minus_p()), splat(0.5)),
          hn::IfThenElse(pair.p_larger, hn::Neg(half_q), half_q)};
}

// 2(√p − √q)²
HWY_INLINE Term half_order(Pack log_p, Pack log_q) {
  const Pair roots(hn::Mul(log_p, splat(0.5)), hn::Mul(log_q, splat(0.5)));
  const Pack difference = roots.q_minus_p();
  const Pack twice = hn::Add(difference, difference);
  return {hn::Mul(twice, difference), hn::Mul(twice, roots.q())};
}

// exp(log_base) × (eˣ − 1), which overflows only if the product does.
HWY_INLINE Pack scaled_growth(Pack log_base, Pack x) {
  const Pack size =
      hn::Mul(exp(hn::Add(log_base, hn::Max(x, splat(0)))), Decay(hn::Neg(hn::Abs(x))).less_one);
  return hn::CopySign(size, x);
}

// The term is unchanged by swapping p with q and α with 1 − α. Expanding about whichever mass has
// the larger power keeps it accurate as α nears 0 or 1.
HWY_INLINE Term any_order(Pack log_p, Pack log_q, double order) {
  const Pair pair(log_p, log_q);
  const bool about_p = order > 0.5;
  const double power = about_p ? 1 - order : order;
  const Pack log_base = about_p ? log_p : log_q;
  const Pack x = hn::Sub(about_p ? log_q : log_p, log_base);
  const Pack scaled = hn::Mul(x, splat(power));
  const Pack difference = about_p ? pair.q_minus_p() : hn::Neg(pair.q_minus_p());
  const Pack growth = scaled_growth(log_base, scaled);
  const Pack series = hn::MulSub(exp_remainder(scaled), splat(1 / power), exp_remainder(x));
  const auto small = hn::Lt(hn::Max(hn::Abs(x), hn::Abs(scaled)), splat(0.5));
  const Pack bracket = hn::IfThenElse(small, hn::Mul(about_p ? pair.p() : pair.q(), series),
                                      hn::MulSub(growth, splat(1 / power), difference));
  Term term{hn::Mul(bracket, splat(1 / (power - 1))),
            hn::Mul(about_p ? hn::Sub(difference, growth) : hn::Neg(growth), splat(1 / order))};

  const auto no_q = hn::Eq(log_q, splat(-inf));
  term.value = hn::IfThenElse(
      no_q, order < 1 ? hn::Mul(pair.larger, splat(1 / (1 - order))) : splat(inf), term.value);
  term.slope = hn::IfThenElse(no_q, splat(order < 1 ? 0 : -inf), term.slope);
  const auto no_p = hn::Eq(log_p, splat(-inf));
  const Pack unmatched = hn::Mul(pair.larger, splat(1 / order));
  return {hn::IfThenElse(no_p, unmatched, term.value), hn::IfThenElse(no_p, unmatched, term.slope)};
}

template <class Formula>
HWY_INLINE void write_terms(const kernels::TermArrays& arrays, Formula formula) {
  for (std::ptrdiff_t i = 0; i < arrays.count; i += hn::Lanes(Doubles{})) {
    const std::ptrdiff_t left = arrays.count - i;
    const Term term = formula(load(arrays.log_p + i, left), load(arrays.log_q + i, left));
    store(term.value, arrays.values + i, left);
    store(term.slope, arrays.slopes + i, left);
  }
}

template <Term (*formula)(const Pair&)>
void write_pair_terms(const kernels::TermArrays& arrays) {
  write_terms(arrays, [](Pack log_p, Pack log_q) HWY_ATTR { return formula(Pair(log_p, log_q)); });
}

void write_alpha_terms(const kernels::TermArrays& arrays, double order) {
  if (order == 1) return write_pair_terms<forward_kl>(arrays);
  if (order == 0) return write_pair_terms<reverse_kl>(arrays);
  write_terms(arrays, [order](Pack log_p, Pack log_q) HWY_ATTR {
    return order == 0.5 ? half_order(log_p, log_q) : any_order(log_p, log_q, order);
  });
}

void write_jeffreys_terms(const kernels::TermArrays& arrays) { write_pair_terms<jeffreys>(arrays); }
void write_js_terms(const kernels::TermArrays& arrays) { write_pair_terms<jensen_shannon>(arrays); }
void write_variation_terms(const kernels::TermArrays& arrays) {
  write_pair_terms<total_variation>(arrays);
}

}  // namespace
}  // namespace divfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace divfit {
HWY_EXPORT(write_alpha_terms);
HWY_EXPORT(write_jeffreys_terms);
HWY_EXPORT(write_js_terms);
HWY_EXPORT(write_variation_terms);

void kernels::alpha_terms(const TermArrays& arrays, double order) {
  HWY_DYNAMIC_DISPATCH(write_alpha_terms)(arrays, order);
}

void kernels::jeffreys_terms(const TermArrays& arrays) {
  HWY_DYNAMIC_DISPATCH(write_jeffreys_terms)(arrays);
}

void kernels::js_terms(const TermArrays& arrays) { HWY_DYNAMIC_DISPATCH(write_js_terms)(arrays); }

void kernels::total_variation_terms(const TermArrays& arrays) {
  HWY_DYNAMIC_DISPATCH(write_variation_terms)(arrays);
}

}  // namespace divfit
#endif
