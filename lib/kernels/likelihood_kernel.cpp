#include "lib/kernels/instruction_sets.hpp"
#include "lib/kernels/likelihood.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/kernels/likelihood_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lib/kernels/exp-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace divfit::HWY_NAMESPACE {
namespace {

using kernels::PointBlock;

// Calls step(first, size) on each pack. The size is a constant for all but the last.
template <class Step>
HWY_INLINE void for_each_pack(std::ptrdiff_t count, const Step& step) {
  const auto lanes = static_cast<std::ptrdiff_t>(hn::Lanes(Doubles{}));
  std::ptrdiff_t first = 0;
  for (; first + lanes <= count; first += lanes) step(first, lanes);
  if (first < count) step(first, count - first);
}

template <int width>
HWY_INLINE void add_some_columns(const PointBlock matrix, std::ptrdiff_t first,
                                 const double* weights, double* HWY_RESTRICT out) {
  const double* columns = matrix.data + first * matrix.stride;
  for_each_pack(matrix.count, [&](std::ptrdiff_t i, std::ptrdiff_t size) HWY_ATTR {
    Pack sum = load(out + i, size);
#pragma GCC unroll 4
    for (int k = 0; k < width; ++k) {
      sum = hn::MulAdd(load(columns + k * matrix.stride + i, size), splat(weights[first + k]), sum);
    }
    store(sum, out + i, size);
  });
}

template <int width>
HWY_INLINE void dot_some_columns(const PointBlock matrix, std::ptrdiff_t first,
                                 const double* vector, double* out) {
  const double* columns = matrix.data + first * matrix.stride;
  Pack sums[width];
  for (Pack& sum : sums) sum = splat(0);
  for_each_pack(matrix.count, [&](std::ptrdiff_t i, std::ptrdiff_t size) HWY_ATTR {
    const Pack entries = load(vector + i, size);
#pragma GCC unroll 4
    for (int k = 0; k < width; ++k) {
      sums[k] = hn::MulAdd(load(columns + k * matrix.stride + i, size), entries, sums[k]);
    }
  });
  for (int k = 0; k < width; ++k) out[first + k] = lane_sum(sums[k]);
}

void add_all_columns(const PointBlock& matrix, const double* weights, double* out) {
  std::ptrdiff_t k = 0;
  for (; k + 4 <= matrix.dimension; k += 4) add_some_columns<4>(matrix, k, weights, out);
  for (; k < matrix.dimension; ++k) add_some_columns<1>(matrix, k, weights, out);
}

// From the last column, which add_columns has just left in the cache.
void dot_all_columns(const PointBlock& matrix, const double* vector, double* out) {
  std::ptrdiff_t k = matrix.dimension;
  for (; k >= 4; k -= 4) dot_some_columns<4>(matrix, k - 4, vector, out);
  for (; k > 0; --k) dot_some_columns<1>(matrix, k - 1, vector, out);
}

double scaled_squares(const double* x, const double* mean, double scale, std::ptrdiff_t count,
                      double* slopes) {
  Pack sum = splat(0);
  for_each_pack(count, [&](std::ptrdiff_t i, std::ptrdiff_t size) HWY_ATTR {
    const Pack z = hn::Mul(hn::Sub(load(x + i, size), load(mean + i, size)), splat(scale));
    sum = hn::MulAdd(z, z, sum);
    if (slopes != nullptr) store(hn::Mul(z, splat(scale)), slopes + i, size);
  });
  return lane_sum(sum);
}

double bernoulli_logits(const double* outcomes, const double* logits, std::ptrdiff_t count,
                        double* slopes) {
  // Each term is min(margin, 0) − log(1 + odds). Factors up to 2 can be multiplied this many at a
  // time without overflow, which leaves one logarithm for each block.
  constexpr std::ptrdiff_t block = 512;
  constexpr double certain = -std::numeric_limits<double>::infinity();
  Pack sum = splat(0);
  for (std::ptrdiff_t first = 0; first < count; first += block) {
    Pack product = splat(1);
    for_each_pack(
        std::min(block, count - first), [&](std::ptrdiff_t j, std::ptrdiff_t size) HWY_ATTR {
          const std::ptrdiff_t i = first + j;
          const Pack sign = hn::MulAdd(load(outcomes + i, size), splat(2), splat(-1));
          const Pack margin = hn::IfThenElse(hn::Eq(hn::Abs(sign), splat(1)),
                                             hn::Mul(sign, load(logits + i, size, certain)),
                                             splat(std::numeric_limits<double>::quiet_NaN()));
          const Pack odds = exp(hn::Neg(hn::Abs(margin)));
          const Pack factor = hn::Add(odds, splat(1));
          const auto missed = hn::Lt(margin, splat(0));
          product = hn::Mul(product, factor);
          sum = hn::Add(sum, hn::IfThenElseZero(missed, margin));
          if (slopes == nullptr) return;
          store(hn::Div(hn::Mul(sign, hn::IfThenElse(missed, splat(1), odds)), factor), slopes + i,
                size);
        });
    sum = hn::Sub(sum, log(product));
  }
  return lane_sum(sum);
}

}  // namespace
}  // namespace divfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace divfit {
HWY_EXPORT(add_all_columns);
HWY_EXPORT(dot_all_columns);
HWY_EXPORT(scaled_squares);
HWY_EXPORT(bernoulli_logits);

void kernels::add_columns(const PointBlock& matrix, const double* weights, double* out) {
  HWY_DYNAMIC_DISPATCH(add_all_columns)(matrix, weights, out);
}

void kernels::dot_columns(const PointBlock& matrix, const double* vector, double* out) {
  HWY_DYNAMIC_DISPATCH(dot_all_columns)(matrix, vector, out);
}

double kernels::sum_scaled_squares(const double* x, const double* mean, double scale,
                                   std::ptrdiff_t count, double* slopes) {
  return HWY_DYNAMIC_DISPATCH(scaled_squares)(x, mean, scale, count, slopes);
}

double kernels::sum_bernoulli_logits(const double* outcomes, const double* logits,
                                     std::ptrdiff_t count, double* slopes) {
  return HWY_DYNAMIC_DISPATCH(bernoulli_logits)(outcomes, logits, count, slopes);
}

}  // namespace divfit
#endif
