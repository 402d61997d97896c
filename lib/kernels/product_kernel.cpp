#include "lib/kernels/instruction_sets.hpp"
#include "lib/kernels/product.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/kernels/product_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lib/kernels/tiles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace divfit::HWY_NAMESPACE {
namespace {

using kernels::Operand;
using tiles::lanes;

struct ProductRule {
  static constexpr bool is_triangular = false;
  kernels::Results out;
  std::ptrdiff_t rows;
  double scale;
  bool adds;

  static HWY_INLINE Pack step(Pack a, Pack b, Pack sum) { return hn::MulAdd(a, b, sum); }

  template <int vectors>
  HWY_INLINE void finish(const Pack* sums, std::ptrdiff_t row, std::ptrdiff_t column) const {
    const Pack factor = splat(scale);
    double* to = out.data + column * out.column_step + row;
    const std::ptrdiff_t left = rows - row;
    const bool keeps = adds;
#pragma GCC unroll 4
    for (int i = 0; i < vectors; ++i) {
      const Pack old = keeps ? load(to + i * lanes, left - i * lanes) : splat(0);
      store(hn::MulAdd(sums[i], factor, old), to + i * lanes, left - i * lanes);
    }
  }
};

// Where both operands are contiguous along the depth and one is thin, copying would cost more than
// the product, so this takes dot products in place.
template <int rows, int columns>
void dot_tile(const Operand& a, const Operand& b, std::ptrdiff_t depth, std::ptrdiff_t row,
              std::ptrdiff_t column, const ProductRule& rule) {
  const double* left = a.data + row * a.step;
  const double* right = b.data + column * b.step;
  Pack sums[rows * columns];
#pragma GCC unroll 16
  for (Pack& sum : sums) sum = splat(0);
  std::ptrdiff_t k = 0;
  for (; k + lanes <= depth; k += lanes) {
#pragma GCC unroll 4
    for (int j = 0; j < columns; ++j) {
      const Pack y = hn::LoadU(Doubles{}, right + j * b.step + k);
#pragma GCC unroll 4
      for (int i = 0; i < rows; ++i) {
        sums[j * rows + i] =
            hn::MulAdd(hn::LoadU(Doubles{}, left + i * a.step + k), y, sums[j * rows + i]);
      }
    }
  }
  double totals[rows * columns];
#pragma GCC unroll 16
  for (int i = 0; i < rows * columns; ++i) totals[i] = lane_sum(sums[i]);
  for (int j = 0; j < columns; ++j) {
    for (int i = 0; i < rows; ++i) {
      double total = totals[j * rows + i];
      for (std::ptrdiff_t rest = k; rest < depth; ++rest)
        total += left[i * a.step + rest] * right[j * b.step + rest];
      double& result = rule.out.data[(column + j) * rule.out.column_step + row + i];
      result = rule.scale * total + (rule.adds ? result : 0);
    }
  }
}

template <int rows>
void dot_rows(const Operand& a, const Operand& b, std::ptrdiff_t depth, std::ptrdiff_t row,
              const ProductRule& rule) {
  std::ptrdiff_t column = 0;
  for (; column + tiles::height <= b.count; column += tiles::height)
    dot_tile<rows, tiles::height>(a, b, depth, row, column, rule);
  for (; column < b.count; ++column) dot_tile<rows, 1>(a, b, depth, row, column, rule);
}

void write_product(const Operand& a, const Operand& b, std::ptrdiff_t depth, double scale,
                   bool adds, kernels::Results out) {
  const std::ptrdiff_t thinnest = HWY_MIN(a.count, b.count);
  const bool by_dots =
      a.depth_step == 1 && b.depth_step == 1 && thinnest <= 12 && depth >= 8 * thinnest;
  const std::ptrdiff_t stride = by_dots ? 1024 : 256;
  for (std::ptrdiff_t k = 0; k < depth; k += stride) {
    const std::ptrdiff_t size = HWY_MIN(stride, depth - k);
    ProductRule rule{out, a.count, scale, adds || k > 0};
    if (by_dots) {
      std::ptrdiff_t row = 0;
      for (; row + 4 <= a.count; row += 4)
        dot_rows<4>(a.from_depth(k), b.from_depth(k), size, row, rule);
      for (; row < a.count; ++row) dot_rows<1>(a.from_depth(k), b.from_depth(k), size, row, rule);
    } else {
      tiles::for_each(a.from_depth(k), b.from_depth(k), size, rule);
    }
  }
}

}  // namespace
}  // namespace divfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace divfit {
HWY_EXPORT(write_product);

void kernels::product(const Operand& a, const Operand& b, std::ptrdiff_t depth, double scale,
                      bool adds, Results out) {
  HWY_DYNAMIC_DISPATCH(write_product)(a, b, depth, scale, adds, out);
}

}  // namespace divfit
#endif
