// A matrix as the kernels see it: a list of its rows, or of its columns.
#pragma once

#include "divfit/core/arrays.hpp"
#include "lib/kernels/product.hpp"

namespace divfit {

inline kernels::Operand rows_of(const MatrixView& matrix) {
  return {matrix.data(), matrix.rows(), 1, matrix.outerStride()};
}

inline kernels::Operand columns_of(const MatrixView& matrix) {
  return {matrix.data(), matrix.cols(), matrix.outerStride(), 1};
}

}  // namespace divfit
