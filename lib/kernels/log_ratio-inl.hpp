// Logarithms of ratios, and exponentials, in forms that keep their digits on close inputs.
#if defined(DIVFIT_LOG_RATIO_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DIVFIT_LOG_RATIO_INL
#undef DIVFIT_LOG_RATIO_INL
#else
#define DIVFIT_LOG_RATIO_INL
#endif

#include <cstdint>
#include <numbers>

#include "lib/kernels/vector_math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace divfit::HWY_NAMESPACE {

// first + x·(second + x·(…))
template <class V, class... Rest>
HWY_INLINE V polynomial(V x, double first, Rest... rest) {
  const V constant = hn::Set(hn::DFromV<V>{}, static_cast<hn::TFromV<V>>(first));
  if constexpr (sizeof...(rest) == 0) {
    return constant;
  } else {
    return hn::MulAdd(polynomial(x, rest...), x, constant);
  }
}

// log(p/q) = k log 2 + 2 atanh(s), where s = (p − 2ᵏq) / (p + 2ᵏq) and k makes |s| at most 0.2.
// This takes one division, and the difference is exact. p and q must be normal numbers.
struct LogRatio {
  hn::Mask<Doubles> close;  // k = 0
  Pack s;
  Pack leading;    // k log 2 + 2s
  Pack remainder;  // 2 atanh(s) − 2s

  // `difference` is p − q, which the caller may know better than p and q themselves.
  HWY_INLINE LogRatio(Pack p, Pack q, Pack difference) {
    const hn::RebindToUnsigned<Doubles> bits;
    // Subtracting bit patterns gives log₂(p/q) to within 0.09, in units of 2⁵².
    const auto gap = hn::Sub(hn::BitCast(bits, p), hn::BitCast(bits, q));
    const auto shift = hn::And(hn::Add(gap, hn::Set(bits, std::uint64_t{1} << 51)),
                               hn::Set(bits, ~std::uint64_t{0} << 52));
    const Pack scaled = hn::BitCast(Doubles{}, hn::Add(hn::BitCast(bits, q), shift));
    // k + 2048 lands in the last digits of 2⁵², which converts it without a 64-bit conversion.
    const auto biased = hn::Xor(hn::ShiftRight<52>(shift), hn::BitCast(bits, splat(0x1p52 + 2048)));
    const Pack k = hn::Sub(hn::BitCast(Doubles{}, biased), splat(0x1p52 + 2048));
    close = hn::Eq(k, splat(0));
    s = hn::Div(hn::IfThenElse(close, difference, hn::Sub(p, scaled)), hn::Add(p, scaled));
    leading = hn::MulAdd(k, splat(std::numbers::ln2), hn::Add(s, s));
    const Pack square = hn::Mul(s, s);
    remainder =
        hn::Mul(hn::Mul(s, square), polynomial(square, 2. / 3, 2. / 5, 2. / 7, 2. / 9, 2. / 11,
                                               2. / 13, 2. / 15, 2. / 17, 2. / 19, 2. / 21));
  }

  HWY_INLINE Pack value() const { return hn::Add(leading, remainder); }
};

// p log(p/q) − p + q, which is never negative. p and q must be normal numbers or 0.
HWY_INLINE Pack kl_term(Pack p, Pack q, Pack difference) {
  const LogRatio ratio(p, q, difference);
  const Pack leading = hn::IfThenElse(ratio.close, hn::Mul(difference, ratio.s),
                                      hn::MulSub(p, ratio.leading, difference));
  const Pack term =
      hn::IfThenElse(hn::Eq(q, splat(0)), splat(std::numeric_limits<double>::infinity()),
                     hn::MulAdd(p, ratio.remainder, leading));
  return hn::IfThenElse(hn::Eq(p, splat(0)), q, term);
}

// ½ KL(p‖m) + ½ KL(q‖m) for one entry, where m = (p + q)/2.
HWY_INLINE Pack js_term(Pack p, Pack q, Pack difference) {
  const Pack middle = hn::Mul(hn::Add(p, q), splat(0.5));
  const Pack half = hn::Mul(difference, splat(0.5));
  return hn::Mul(hn::Add(kl_term(p, middle, half), kl_term(q, middle, hn::Neg(half))), splat(0.5));
}

// eˣ − 1 − x, for |x| ≤ ½.
template <class V>
HWY_INLINE V exp_remainder(V x) {
  if constexpr (sizeof(hn::TFromV<V>) == 4) {
    return hn::Mul(hn::Mul(x, x), polynomial(x, 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720,
                                             1. / 5040, 1. / 40320));
  } else {
    return hn::Mul(hn::Mul(x, x), polynomial(x, 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720,
                                             1. / 5040, 1. / 40320, 1. / 362880, 1. / 3628800,
                                             1. / 39916800, 1. / 479001600, 1. / 6227020800));
  }
}

// eˣ for x ≤ 0, with its first terms taken off.
struct Decay {
  hn::Mask<Doubles> small;
  Pack value;
  Pack less_one;   // eˣ − 1
  Pack remainder;  // eˣ − 1 − x

  HWY_INLINE explicit Decay(Pack x) : small(hn::Gt(x, splat(-0.5))), value(exp(x)) {
    const Pack series = exp_remainder(hn::IfThenElseZero(small, x));
    less_one = hn::IfThenElse(small, hn::Add(x, series), hn::Sub(value, splat(1)));
    remainder = hn::IfThenElse(small, series, hn::Sub(less_one, x));
  }
};

}  // namespace divfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
