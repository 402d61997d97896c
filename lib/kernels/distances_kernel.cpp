#include "lib/kernels/distances.hpp"
#include "lib/kernels/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/kernels/distances_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lib/kernels/exp-inl.hpp"
#include "lib/kernels/tiles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace divfit::HWY_NAMESPACE {
namespace {

using kernels::Operand;
using tiles::lanes;

struct SquaredDistance {
  static constexpr bool is_triangular = false;
  static HWY_INLINE Pack step(Pack x, Pack y, Pack sum) {
    const Pack gap = hn::Sub(x, y);
    return hn::MulAdd(gap, gap, sum);
  }
};

struct StoreRule : SquaredDistance {
  kernels::Results out;
  std::ptrdiff_t rows;
  bool squared;

  template <int vectors>
  HWY_INLINE void finish(const Pack* sums, std::ptrdiff_t row, std::ptrdiff_t column) const {
    double* to = out.data + column * out.column_step;
    for (int i = 0; i < vectors; ++i, row += lanes) {
      store(squared ? sums[i] : hn::Sqrt(sums[i]), to + row, rows - row);
    }
  }
};

struct RbfRule : SquaredDistance {
  const double* x_weights;
  const double* y_weights;
  std::ptrdiff_t rows;
  double gamma;
  Pack total;

  template <int vectors>
  HWY_INLINE void finish(const Pack* sums, std::ptrdiff_t row, std::ptrdiff_t column) {
    Pack sum = splat(0);
#pragma GCC unroll 4
    for (int i = 0; i < vectors; ++i) {
      const std::ptrdiff_t at = row + i * lanes;
      sum = hn::MulAdd(ShortExp(hn::Mul(sums[i], splat(-gamma))).less_one(),
                       load(x_weights + at, rows - at), sum);
    }
    total = hn::MulAdd(sum, splat(y_weights[column]), total);
  }
};

void write_distances(const Operand& x, const Operand& y, std::ptrdiff_t dimension, bool squared,
                     kernels::Results out) {
  StoreRule rule{{}, out, x.count, squared};
  tiles::for_each(x, y, dimension, rule);
}

double sum_rbf(const Operand& x, const double* x_weights, const Operand& y, const double* y_weights,
               std::ptrdiff_t dimension, double gamma) {
  RbfRule rule{{}, x_weights, y_weights, x.count, gamma, splat(0)};
  tiles::for_each(x, y, dimension, rule);
  return lane_sum(rule.total);
}

}  // namespace
}  // namespace divfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace divfit {
HWY_EXPORT(write_distances);
HWY_EXPORT(sum_rbf);

void kernels::distances(const Operand& x, const Operand& y, std::ptrdiff_t dimension, bool squared,
                        Results out) {
  HWY_DYNAMIC_DISPATCH(write_distances)(x, y, dimension, squared, out);
}

double kernels::rbf_sum(const Operand& x, const double* x_weights, const Operand& y,
                        const double* y_weights, std::ptrdiff_t dimension, double gamma) {
  return HWY_DYNAMIC_DISPATCH(sum_rbf)(x, x_weights, y, y_weights, dimension, gamma);
}

}  // namespace divfit
#endif
