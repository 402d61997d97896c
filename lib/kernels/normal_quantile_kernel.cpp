#include <array>

#include "lib/kernels/instruction_sets.hpp"
#include "lib/kernels/normal_quantile.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/kernels/normal_quantile_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lib/kernels/vector_math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace divfit::HWY_NAMESPACE {
namespace {

// Coefficients, from the constant upwards.
struct Rational {
  std::array<double, 8> above;
  std::array<double, 8> below;
};

constexpr Rational middle{
    {3.3871328727963666080, 1.3314166789178437745e2, 1.9715909503065514427e3,
     1.3731693765509461125e4, 4.5921953931549871457e4, 6.7265770927008700853e4,
     3.3430575583588128105e4, 2.5090809287301226727e3},
    {1, 4.2313330701600911252e1, 6.8718700749205790830e2, 5.3941960214247511077e3,
     2.1213794301586595867e4, 3.9307895800092710610e4, 2.8729085735721942674e4,
     5.2264952788528545610e3}};
constexpr Rational near_tail{
    {1.42343711074968357734, 4.63033784615654529590, 5.76949722146069140550, 3.64784832476320460504,
     1.27045825245236838258, 2.41780725177450611770e-1, 2.27238449892691845833e-2,
     7.74545014278341407640e-4},
    {1, 2.05319162663775882187, 1.67638483018380384940, 6.89767334985100004550e-1,
     1.48103976427480074590e-1, 1.51986665636164571966e-2, 5.47593808499534494600e-4,
     1.05075007164441684324e-9}};
constexpr Rational far_tail{
    {6.65790464350110377720, 5.46378491116411436990, 1.78482653991729133580,
     2.96560571828504891230e-1, 2.65321895265761230930e-2, 1.24266094738807843860e-3,
     2.71155556874348757815e-5, 2.01033439929228813265e-7},
    {1, 5.99832206555887937690e-1, 1.36929880922735805310e-1, 1.48753612908506148525e-2,
     7.86869131145613259100e-4, 1.84631831751005468180e-5, 1.42151175831644588870e-7,
     2.04426310338993978564e-15}};

HWY_INLINE Pack value_of(const Rational& rational, Pack x) {
  Pack above = splat(rational.above[7]);
  Pack below = splat(rational.below[7]);
#pragma GCC unroll 7
  for (int power = 6; power >= 0; --power) {
    above = hn::MulAdd(above, x, splat(rational.above[power]));
    below = hn::MulAdd(below, x, splat(rational.below[power]));
  }
  return hn::Div(above, below);
}

void normal_quantile_array(const double* in, std::ptrdiff_t count, double* out) {
  for (std::ptrdiff_t i = 0; i < count; i += hn::Lanes(Doubles{})) {
    const Pack level = load(in + i, count - i, 0.5);
    const Pack centred = hn::Sub(level, splat(0.5));
    const Pack root = hn::Sqrt(hn::Neg(log(hn::Min(level, hn::Sub(splat(1), level)))));
    Pack tail = value_of(near_tail, hn::Sub(root, splat(1.6)));
    if (const auto is_far = hn::Gt(root, splat(5)); !hn::AllFalse(Doubles{}, is_far)) {
      tail = hn::IfThenElse(is_far, value_of(far_tail, hn::Sub(root, splat(5))), tail);
      tail = hn::IfThenElse(hn::IsInf(root), root, tail);
    }
    const Pack inner =
        hn::Mul(centred, value_of(middle, hn::NegMulAdd(centred, centred, splat(0.180625))));
    store(
        hn::IfThenElse(hn::Le(hn::Abs(centred), splat(0.425)), inner, hn::CopySign(tail, centred)),
        out + i, count - i);
  }
}

}  // namespace
}  // namespace divfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace divfit {
HWY_EXPORT(normal_quantile_array);

void kernels::normal_quantiles(const double* in, std::ptrdiff_t count, double* out) {
  HWY_DYNAMIC_DISPATCH(normal_quantile_array)(in, count, out);
}

}  // namespace divfit
#endif
