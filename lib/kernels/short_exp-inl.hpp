// A short exponential for arguments that are not positive, in single or double precision.
#if defined(DIVFIT_SHORT_EXP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DIVFIT_SHORT_EXP_INL
#undef DIVFIT_SHORT_EXP_INL
#else
#define DIVFIT_SHORT_EXP_INL
#endif

#include "lib/kernels/log_ratio-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace divfit::HWY_NAMESPACE {

// eˣ = power × (1 + growth), where power is a power of two, or 0 if eˣ would be subnormal.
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
    growth = hn::Add(r, exp_remainder(r));
  }

  HWY_INLINE V value() const { return hn::MulAdd(power, growth, power); }
  HWY_INLINE V less_one() const {
    return hn::MulAdd(power, growth, hn::Sub(power, hn::Set(hn::DFromV<V>{}, 1)));
  }
};

}  // namespace divfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
