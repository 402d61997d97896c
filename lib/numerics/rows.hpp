// Gathering and scaling rows of a matrix.
#pragma once

#include <vector>

#include "divfit/core/arrays.hpp"

namespace divfit {

// The indices of the weights that are not 0.
std::vector<Index> rows_with_weight(const VectorView& weights);

Matrix take_rows(const MatrixView& matrix, const std::vector<Index>& rows);

// diag(factors) · matrix, which Eigen's own diagonal product is slower to form.
Matrix scale_rows(const VectorView& factors, Matrix matrix);

template <class Array>
void append_rows(Array& to, const Array& more) {
  to.conservativeResize(to.rows() + more.rows(), more.cols());
  to.bottomRows(more.rows()) = more;
}

}  // namespace divfit
