// Building blocks for kernels, compiled once for each instruction set.
#if defined(DIVFIT_VECTOR_MATH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DIVFIT_VECTOR_MATH_INL
#undef DIVFIT_VECTOR_MATH_INL
#else
#define DIVFIT_VECTOR_MATH_INL
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <bit>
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

template <std::size_t first, std::size_t count, class V, std::size_t size>
HWY_INLINE V polynomial_part(const V* powers, const double (&coefficients)[size]) {
  if constexpr (count == 1) {
    return hn::Set(hn::DFromV<V>{}, static_cast<hn::TFromV<V>>(coefficients[first]));
  } else {
    constexpr std::size_t low = std::bit_floor(count - 1);
    return hn::MulAdd(polynomial_part<first + low, count - low>(powers, coefficients),
                      powers[std::countr_zero(low)],
                      polynomial_part<first, low>(powers, coefficients));
  }
}

// Σ coefficients[i] xⁱ by Estrin's scheme, whose short chain of dependent steps keeps the processor
// busier than Horner's.
template <class V, class... Coefficients>
HWY_INLINE V polynomial(V x, Coefficients... coefficients) {
  const V square = hn::Mul(x, x);
  const V fourth = hn::Mul(square, square);
  const V powers[] = {x, square, fourth, hn::Mul(fourth, fourth)};
  const double listed[] = {coefficients...};
  return polynomial_part<0, sizeof...(coefficients)>(powers, listed);
}

// Highway's Log, extended to zero and infinity.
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
