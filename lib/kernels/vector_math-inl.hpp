// Building blocks for kernels, compiled once for each instruction set.
#if defined(DIVFIT_VECTOR_MATH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DIVFIT_VECTOR_MATH_INL
#undef DIVFIT_VECTOR_MATH_INL
#else
#define DIVFIT_VECTOR_MATH_INL
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <cstddef>
#include <limits>

HWY_BEFORE_NAMESPACE();
namespace divfit::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::ScalableTag<double>;
using Pack = hn::Vec<Doubles>;

HWY_INLINE Pack splat(double value) { return hn::Set(Doubles{}, value); }

HWY_INLINE double lane_sum(Pack values) { return hn::GetLane(hn::SumOfLanes(Doubles{}, values)); }

// The next `count` values, or a whole pack if there are more; missing lanes hold `fill`.
HWY_INLINE Pack load(const double* from, std::ptrdiff_t count, double fill = 0) {
  const Doubles d;
  const auto lanes = static_cast<std::ptrdiff_t>(hn::Lanes(d));
  if (HWY_LIKELY(count >= lanes)) return hn::LoadU(d, from);
  HWY_ALIGN double padded[hn::MaxLanes(d)];
  for (std::ptrdiff_t lane = 0; lane < lanes; ++lane)
    padded[lane] = lane < count ? from[lane] : fill;
  return hn::Load(d, padded);
}

HWY_INLINE void store(Pack values, double* to, std::ptrdiff_t count) {
  const Doubles d;
  if (HWY_LIKELY(count >= static_cast<std::ptrdiff_t>(hn::Lanes(d))))
    return hn::StoreU(values, d, to);
  HWY_ALIGN double padded[hn::MaxLanes(d)];
  hn::Store(values, d, padded);
  for (std::ptrdiff_t lane = 0; lane < count; ++lane) to[lane] = padded[lane];
}

// Highway's Exp and Log, extended to the infinities and to zero. Results of exp below 1e-307 are 0.
HWY_INLINE Pack exp(Pack x) {
  const Pack inside = hn::Exp(Doubles{}, hn::Min(hn::Max(x, splat(-707)), splat(710)));
  return hn::IfThenZeroElse(hn::Lt(x, splat(-707)), hn::IfThenElse(hn::IsNaN(x), x, inside));
}

HWY_INLINE Pack log(Pack x) {
  constexpr double inf = std::numeric_limits<double>::infinity();
  const auto ordinary = hn::And(hn::Gt(x, splat(0)), hn::Lt(x, splat(inf)));
  const Pack edge = hn::IfThenElse(hn::Eq(x, splat(0)), splat(-inf), hn::Sqrt(x));
  const Pack inside = hn::Log(Doubles{}, x);
  return hn::AllTrue(Doubles{}, ordinary) ? inside : hn::IfThenElse(ordinary, inside, edge);
}

}  // namespace divfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
