// Dense linear algebra. Eigen's products and decompositions are slow to compile, so the rest of
// the library calls these instead of instantiating its own.
#pragma once

#include <optional>

#include "divfit/core/arrays.hpp"

namespace divfit {

Matrix multiply(const MatrixView& a, const MatrixView& b);       // a b
Matrix multiply_at_b(const MatrixView& a, const MatrixView& b);  // aᵀ b
Matrix multiply_a_bt(const MatrixView& a, const MatrixView& b);  // a bᵀ

// The lower L with L Lᵀ = matrix, or nothing if the matrix is not positive definite.
std::optional<Matrix> cholesky(const MatrixView& matrix);
// L⁻¹ right, for lower triangular L.
Matrix solve_lower(const MatrixView& lower, const MatrixView& right);
Matrix invert_lower(const MatrixView& lower);

struct Spectrum {
  Vector values;   // ascending
  Matrix vectors;  // one in each column
};
Spectrum symmetric_spectrum(const MatrixView& matrix);

}  // namespace divfit
