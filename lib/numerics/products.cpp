// The products of linear_algebra.hpp. They run on our own kernels because a BLAS brings its own
// threads, which ignore the caller's limit and may change the rounding.
#include <algorithm>

#include "lib/core/parallel.hpp"
#include "lib/kernels/distances.hpp"
#include "lib/kernels/product.hpp"
#include "lib/numerics/large_arrays.hpp"
#include "lib/numerics/linear_algebra.hpp"
#include "lib/numerics/operands.hpp"

namespace divfit {
namespace {

// Multiply-adds that are worth a task of their own.
constexpr Index task_work = 1 << 20;
constexpr Index task_columns = 384;

void run_product(const kernels::Operand& a, const kernels::Operand& b, Index depth, double scale,
                 bool adds, MatrixOut out) {
  constexpr Index rows = kernels::product_rows;
  if (out.size() == 0 || depth == 0) {
    if (!adds) out.setZero();
    return;
  }
  // Thin products are bound by memory, and cost as much as if they were a few columns wider.
  const Index work_per_step = (a.count + 4) * (b.count + 4);
  const Index depth_block = std::max<Index>(1024, task_work / work_per_step);
  if (a.count <= rows && b.count <= rows && depth >= 2 * depth_block) {
    // Too few results to share out, so share out the depth.
    const Matrix sum =
        sum_blocks(depth, std::max(depth_block, depth / 64), [&](Index begin, Index size) {
          Matrix part(a.count, b.count);
          kernels::product(a.from_depth(begin), b.from_depth(begin), size, scale, false,
                           {part.data(), a.count});
          return part;
        });
    if (!adds) out.setZero();
    out += sum;
    return;
  }

  const Index tasks = work_per_step * depth / task_work;
  const Index row_block =
      tasks >= 2 && a.count <= 2 * rows ? std::min(rows, (a.count + 63) / 64 * 32) : rows;
  const Index row_blocks = (a.count + row_block - 1) / row_block;
  const Index blocks = row_blocks * ((b.count + task_columns - 1) / task_columns);
  for_blocks(blocks, tasks < 2 ? blocks : (blocks + tasks - 1) / tasks,
             [&](Index begin, Index size) {
               for (Index block = begin; block < begin + size; ++block) {
                 const Index row = block % row_blocks * row_block;
                 const Index column = block / row_blocks * task_columns;
                 kernels::product(a.slice(row, std::min(row_block, a.count - row)),
                                  b.slice(column, std::min(task_columns, b.count - column)), depth,
                                  scale, adds, {&out(row, column), out.outerStride()});
               }
             });
}

Matrix new_product(const kernels::Operand& a, const kernels::Operand& b, Index depth) {
  Matrix out = large_array(a.count, b.count);
  run_product(a, b, depth, 1, false, out);
  return out;
}

// Below this, setting up the kernel takes longer than the product.
bool is_tiny(Index rows, Index columns, Index depth) { return rows * columns * depth <= 256; }

}  // namespace

Matrix multiply(const MatrixView& a, const MatrixView& b) {
  eigen_assert(a.cols() == b.rows());
  if (is_tiny(a.rows(), b.cols(), a.cols())) return a.lazyProduct(b);
  return new_product(rows_of(a), columns_of(b), a.cols());
}

Matrix multiply_at_b(const MatrixView& a, const MatrixView& b) {
  eigen_assert(a.rows() == b.rows());
  if (is_tiny(a.cols(), b.cols(), a.rows())) return a.transpose().lazyProduct(b);
  return new_product(columns_of(a), columns_of(b), a.rows());
}

Matrix multiply_a_bt(const MatrixView& a, const MatrixView& b) {
  eigen_assert(a.cols() == b.cols());
  if (is_tiny(a.rows(), b.rows(), a.cols())) return a.lazyProduct(b.transpose());
  return new_product(rows_of(a), rows_of(b), a.cols());
}

void add_product(const MatrixView& a, const MatrixView& b, double scale, MatrixOut out) {
  run_product(rows_of(a), columns_of(b), a.cols(), scale, true, out);
}

void add_product_at_b(const MatrixView& a, const MatrixView& b, double scale, MatrixOut out) {
  run_product(columns_of(a), columns_of(b), a.rows(), scale, true, out);
}

void add_product_a_bt(const MatrixView& a, const MatrixView& b, double scale, MatrixOut out) {
  run_product(rows_of(a), rows_of(b), a.cols(), scale, true, out);
}

void add_lower_square(const MatrixView& a, double scale, MatrixOut out) {
  for_blocks(a.rows(), a.rows() < 1024 ? 96 : 192, [&](Index begin, Index size) {
    const Index below = a.rows() - begin;
    add_product_a_bt(a.bottomRows(below), a.middleRows(begin, size), scale,
                     out.block(begin, begin, below, size));
  });
}

void write_distances(const MatrixView& x, const MatrixView& y, bool squared, MatrixOut out) {
  const Index rows = kernels::distance_rows(x.cols());
  const Index columns = std::max<Index>(96, task_work / (x.rows() * (x.cols() + 8)));
  for_blocks(y.rows(), columns, [&](Index column, Index size) {
    for (Index row = 0; row < x.rows(); row += rows) {
      kernels::distances(rows_of(x).slice(row, std::min(rows, x.rows() - row)),
                         rows_of(y).slice(column, size), x.cols(), squared,
                         {&out(row, column), out.outerStride()});
    }
  });
}

}  // namespace divfit
