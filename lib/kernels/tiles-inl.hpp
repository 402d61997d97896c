// The loop nest behind matrix products and pairwise distances: a tile of results stays in registers
// while it runs over the shared dimension.
#if defined(DIVFIT_TILES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DIVFIT_TILES_INL
#undef DIVFIT_TILES_INL
#else
#define DIVFIT_TILES_INL
#endif

#include <hwy/aligned_allocator.h>

#include "lib/kernels/product.hpp"
#include "lib/kernels/vector_math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace divfit::HWY_NAMESPACE::tiles {

using kernels::Operand;

inline constexpr std::ptrdiff_t lanes = hn::MaxLanes(Doubles{});
// A tile is this many vectors by `width` columns, which with its operands fills the registers.
inline constexpr int height = HWY_ARCH_X86 && lanes < 8 ? 2 : 4;
inline constexpr int width = 6;
inline constexpr std::ptrdiff_t panel_rows = height * lanes;

inline double* scratch(std::size_t count) {
  thread_local hwy::AlignedFreeUniquePtr<double[]> buffer;
  thread_local std::size_t capacity = 0;
  if (count > capacity) {
    buffer = hwy::AllocateAligned<double>(count);
    if (!buffer) throw std::bad_alloc();
    capacity = count;
  }
  return buffer.get();
}

// Copies `a`, less any `centre`, into contiguous panels of `panel_rows` rows, padded with zeros.
// Only rows with a step of 1 may have a centre.
inline void pack_rows(const Operand& a, std::ptrdiff_t depth, const double* centre,
                      double* HWY_RESTRICT to) {
  const Doubles d;
  const std::ptrdiff_t whole = a.count / lanes * lanes;
  const auto place = [&](std::ptrdiff_t row) {
    return to + row / panel_rows * panel_rows * depth + row % panel_rows;
  };
  if (a.step == 1) {
    for (std::ptrdiff_t k = 0; k < depth; ++k) {
      const Pack origin = splat(centre ? centre[k] : 0);
      for (std::ptrdiff_t row = 0; row < whole; row += lanes) {
        hn::Store(hn::Sub(hn::LoadU(d, a.data + k * a.depth_step + row), origin), d,
                  place(row) + k * panel_rows);
      }
    }
  } else {
    for (std::ptrdiff_t row = 0; row < whole; row += lanes) {
      double* HWY_RESTRICT target = place(row);
      const double* from = a.data + row * a.step;
      for (std::ptrdiff_t k = 0; k < depth; ++k, target += panel_rows, from += a.depth_step) {
#pragma GCC unroll 8
        for (std::ptrdiff_t lane = 0; lane < lanes; ++lane) target[lane] = from[lane * a.step];
      }
    }
  }
  for (std::ptrdiff_t k = 0; k < depth && whole < a.count; ++k) {
    double* HWY_RESTRICT target = place(whole) + k * panel_rows;
    hn::Store(hn::Zero(d), d, target);
    for (std::ptrdiff_t row = whole; row < a.count; ++row)
      target[row - whole] = a.data[row * a.step + k * a.depth_step] - (centre ? centre[k] : 0);
  }
}

template <int vectors, int columns, class Rule>
HWY_INLINE void run_tile(const double* panel, const Operand& b, std::ptrdiff_t depth,
                         std::ptrdiff_t row, std::ptrdiff_t column, Rule& rule) {
  Pack sums[columns * vectors];
#pragma GCC unroll 24
  for (Pack& sum : sums) sum = splat(0);
  const double* from = b.data;
  for (std::ptrdiff_t k = 0; k < depth; ++k, panel += panel_rows, from += b.depth_step) {
    Pack left[vectors];
#pragma GCC unroll 4
    for (int i = 0; i < vectors; ++i) left[i] = hn::Load(Doubles{}, panel + i * lanes);
#pragma GCC unroll 6
    for (int j = 0; j < columns; ++j) {
      const Pack right = splat(from[j * b.step]);
#pragma GCC unroll 4
      for (int i = 0; i < vectors; ++i)
        sums[j * vectors + i] = Rule::step(left[i], right, sums[j * vectors + i]);
    }
  }
  if constexpr (Rule::is_triangular) {
    rule.template finish<vectors, columns>(sums, row);
  } else {
    // Going through memory lets the loop below stay rolled, and so small.
    Pack results[columns * vectors];
#pragma GCC unroll 24
    for (int i = 0; i < columns * vectors; ++i) results[i] = sums[i];
    for (int j = 0; j < columns; ++j)
      rule.template finish<vectors>(results + j * vectors, row, column + j);
  }
}

template <int columns, class Rule>
HWY_INLINE void run_columns(const double* packed, std::ptrdiff_t rows, const Operand& b,
                            std::ptrdiff_t depth, std::ptrdiff_t column, Rule& rule) {
  const std::ptrdiff_t used = Rule::is_triangular ? column + columns : depth;
  for (std::ptrdiff_t row = 0; row < rows;) {
    const double* panel = packed + row / panel_rows * panel_rows * depth + row % panel_rows;
    if (rows - row > panel_rows - lanes) {
      run_tile<height, columns>(panel, b, used, row, column, rule);
      row += panel_rows;
    } else if (rows - row > lanes) {
      run_tile<2, columns>(panel, b, used, row, column, rule);
      row += 2 * lanes;
    } else {
      run_tile<1, columns>(panel, b, used, row, column, rule);
      row += lanes;
    }
  }
}

// Folds Rule::step(a(i, k), b(j, k), sum) over k for every i and j, and passes each run of vectors
// down a column to rule.finish. All of `a` is copied, so it should fit in the second-level cache.
// If Rule::is_triangular, b(j, k) is 0 for k > j, and most of those steps are skipped.
// Such a rule finishes a whole tile at once.
template <class Rule>
HWY_INLINE void for_each(const Operand& a, const Operand& b, std::ptrdiff_t depth, Rule& rule,
                         const double* centre = nullptr) {
  const std::ptrdiff_t padded = (a.count + panel_rows - 1) / panel_rows * panel_rows;
  double* packed = scratch((padded + width) * depth);
  pack_rows(a, depth, centre, packed);
  double* HWY_RESTRICT gathered = packed + padded * depth;
  std::ptrdiff_t column = 0;
  for (; column + width <= b.count; column += width) {
    Operand group = b.slice(column, width);
    // Columns that several panels will read are worth bringing together.
    if (b.step == 1 && a.count > panel_rows) {
      for (std::ptrdiff_t k = 0; k < (Rule::is_triangular ? column + width : depth); ++k) {
        hwy::CopyBytes<width * sizeof(double)>(group.data + k * b.depth_step, gathered + k * width);
      }
      group = {gathered, width, 1, width};
    }
    run_columns<width>(packed, a.count, group, depth, column, rule);
  }
  for (; column + 2 <= b.count; column += 2)
    run_columns<2>(packed, a.count, b.slice(column, 2), depth, column, rule);
  if (column < b.count) run_columns<1>(packed, a.count, b.slice(column, 1), depth, column, rule);
}

}  // namespace divfit::HWY_NAMESPACE::tiles
HWY_AFTER_NAMESPACE();

#endif
