// A matrix as the kernels see it: a list of its rows or of its columns, or a block of points.
#pragma once

#include "divfit/core/arrays.hpp"
#include "lib/kernels/point_block.hpp"
#include "lib/kernels/product.hpp"

namespace divfit {

inline kernels::Operand rows_of(const MatrixView& matrix) {
  return {matrix.data(), matrix.rows(), 1, matrix.outerStride()};
}

inline kernels::Operand columns_of(const MatrixView& matrix) {
  return {matrix.data(), matrix.cols(), matrix.outerStride(), 1};
}

inline kernels::PointBlock points_of(const MatrixView& matrix) {
  return {matrix.data(), matrix.rows(), matrix.cols(), matrix.outerStride()};
}

}  // namespace divfit
