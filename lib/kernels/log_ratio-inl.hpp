// Logarithms of ratios, in forms that keep their digits on close inputs.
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

// log(p/q) = k log 2 + 2 atanh(s), where s = (p − 2ᵏq) / (p + 2ᵏq) and k makes |s| at most 0.2.
// This takes one division, and the difference is exact. p and q must be positive, normal numbers.
struct LogRatio {
  Pack k;
  Pack scaled;  // 2ᵏq
  Pack excess;  // p − 2ᵏq
  Pack s;

  HWY_INLINE LogRatio(Pack p, Pack q) {
    reduce(p, q);
    s = hn::Div(excess, hn::Add(p, scaled));
  }

  // For a caller that knows p − q better than p and q themselves.
  HWY_INLINE LogRatio(Pack p, Pack q, Pack difference) {
    reduce(p, q);
    excess = hn::IfThenElse(hn::Eq(k, splat(0)), difference, excess);
    s = hn::Div(excess, hn::Add(p, scaled));
  }

  HWY_INLINE Pack value() const { return hn::Add(less_leading(), hn::Add(s, s)); }

  // p log(p/q) − p + q, which is never negative. Nothing cancels when k is 0.
  HWY_INLINE Pack kl_term(Pack p, Pack q) const {
    return hn::MulAdd(p, less_leading(), hn::MulAdd(excess, s, hn::Sub(q, scaled)));
  }

 private:
  HWY_INLINE void reduce(Pack p, Pack q) {
    const hn::RebindToUnsigned<Doubles> bits;
    // Subtracting bit patterns gives log₂(p/q) to within 0.09, in units of 2⁵².
    const auto gap = hn::Sub(hn::BitCast(bits, p), hn::BitCast(bits, q));
    const auto shift = hn::And(hn::Add(gap, hn::Set(bits, std::uint64_t{1} << 51)),
                               hn::Set(bits, ~std::uint64_t{0} << 52));
    scaled = hn::BitCast(Doubles{}, hn::Add(hn::BitCast(bits, q), shift));
    excess = hn::Sub(p, scaled);
    // k + 2048 lands in the last digits of 2⁵², which converts it without a 64-bit conversion.
    const auto biased = hn::Xor(hn::ShiftRight<52>(shift), hn::BitCast(bits, splat(0x1p52 + 2048)));
    k = hn::Sub(hn::BitCast(Doubles{}, biased), splat(0x1p52 + 2048));
  }

  // log(p/q) − 2s
  HWY_INLINE Pack less_leading() const {
    const Pack square = hn::Mul(s, s);
    // 2/3 + 2s²/5 + 2s⁴/7 + …, interpolated at the Chebyshev points of [0, 0.0402]: off by 4e-13.
    const Pack series =
        polynomial(square, 0.6666666666663599, 0.40000000054830004, 0.285714127056488,
                   0.22223897014094715, 0.18102283732405644, 0.17105666121819157);
    return hn::MulAdd(hn::Mul(s, square), series, hn::Mul(k, splat(std::numbers::ln2)));
  }
};

// ½ KL(p‖m) + ½ KL(q‖m) for one entry, where m = (p + q)/2.
HWY_INLINE Pack js_term(Pack p, Pack q, Pack difference) {
  const Pack middle = hn::Mul(hn::Add(p, q), splat(0.5));
  const Pack half = hn::Mul(difference, splat(0.5));
  return hn::Mul(hn::Add(LogRatio(p, middle, half).kl_term(p, middle),
                         LogRatio(q, middle, hn::Neg(half)).kl_term(q, middle)),
                 splat(0.5));
}

}  // namespace divfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
