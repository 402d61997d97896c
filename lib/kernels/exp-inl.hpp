// Exponentials. Highway's own takes twice as long, and has no form that keeps its digits near 0.
#if defined(DIVFIT_EXP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DIVFIT_EXP_INL
#undef DIVFIT_EXP_INL
#else
#define DIVFIT_EXP_INL
#endif

#include <numbers>

#include "lib/kernels/vector_math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace divfit::HWY_NAMESPACE {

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

// For x ≤ 709, eˣ = power × (1 + growth), where power is a power of two, or 0 if eˣ would be
// subnormal.
template <class V>
struct ShortExp {
  V power;
  V growth;

  HWY_INLINE explicit ShortExp(V x) {
    using Real = hn::TFromV<V>;
    const hn::DFromV<V> d;
    const hn::RebindToUnsigned<decltype(d)> bits;
    constexpr bool single = sizeof(Real) == 4;
    constexpr int digits = std::numeric_limits<Real>::digits - 1;
    // Adding this rounds x / log 2 to an integer, and leaves its biased exponent in the last bits.
    const V rounder = hn::Set(d, static_cast<Real>(single ? 0x1.8p23 + 127 : 0x1.8p52 + 1023));
    // The floor rounds to the biased exponent 0.
    const V bounded = hn::Max(x, hn::Set(d, static_cast<Real>(single ? -88 : -709)));
    const V shifted = hn::MulAdd(bounded, hn::Set(d, std::numbers::log2e_v<Real>), rounder);
    const V n = hn::Sub(shifted, rounder);
    constexpr double ln2_head = single ? 0x1.63p-1 : 0x1.62e42feep-1;
    constexpr double ln2_tail = single ? std::numbers::ln2 - ln2_head : 0x1.a39ef35793c76p-33;
    const V r = hn::NegMulAdd(n, hn::Set(d, static_cast<Real>(ln2_tail)),
                              hn::NegMulAdd(n, hn::Set(d, static_cast<Real>(ln2_head)), bounded));
    power = hn::BitCast(d, hn::ShiftLeft<digits>(hn::BitCast(bits, shifted)));
    if constexpr (single) {
      growth = hn::Add(r, exp_remainder(r));
    } else {
      // (eʳ − 1 − r)/r², interpolated at the Chebyshev points of ±½ log 2: eʳ is off by 1e-17.
      const V series = polynomial(
          r, 0.5000000000000001, 0.16666666666666669, 0.041666666666624136, 0.008333333333330063,
          0.001388888891720967, 0.00019841269863050506, 2.4801521302241082e-05,
          2.7557268464831627e-06, 2.7620085455018414e-07, 2.510038319586702e-08);
      growth = hn::MulAdd(hn::Mul(r, r), series, r);
    }
  }

  HWY_INLINE V value() const { return hn::MulAdd(power, growth, power); }
  HWY_INLINE V less_one() const {
    return hn::MulAdd(power, growth, hn::Sub(power, hn::Set(hn::DFromV<V>{}, 1)));
  }
};

// For any x. Results below 1e-307 are 0.
HWY_INLINE Pack exp(Pack x) {
  const auto is_ordinary = hn::Le(hn::Abs(x), splat(707));
  if (HWY_LIKELY(hn::AllTrue(Doubles{}, is_ordinary))) return ShortExp(x).value();
  const auto is_huge = hn::Gt(x, splat(707));
  const Pack lowered = hn::IfThenElse(is_huge, hn::Sub(hn::Min(x, splat(710)), splat(1)), x);
  const Pack value = ShortExp(hn::Max(lowered, splat(-707))).value();
  const Pack extreme = hn::IfThenElse(is_huge, hn::Mul(value, splat(std::numbers::e)), x);
  return hn::IfThenZeroElse(hn::Lt(x, splat(-707)), hn::IfThenElse(is_ordinary, value, extreme));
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
