// Dense linear algebra. Eigen's products and decompositions are slow to compile, so the rest of
// the library calls these instead of instantiating its own. Large work is shared between threads,
// with the same result on any number of them.
#pragma once

#include <optional>

#include "divfit/core/arrays.hpp"

namespace divfit {

Matrix multiply(const MatrixView& a, const MatrixView& b);       // a b
Matrix multiply_at_b(const MatrixView& a, const MatrixView& b);  // aᵀ b
Matrix multiply_a_bt(const MatrixView& a, const MatrixView& b);  // a bᵀ

// The same products, times `scale`, added to `out`, which must not overlap a or b.
void add_product(const MatrixView& a, const MatrixView& b, double scale, MatrixOut out);
void add_product_at_b(const MatrixView& a, const MatrixView& b, double scale, MatrixOut out);
void add_product_a_bt(const MatrixView& a, const MatrixView& b, double scale, MatrixOut out);
// Adds scale × a aᵀ to the lower triangle of `out`, and spoils the rest.
void add_lower_square(const MatrixView& a, double scale, MatrixOut out);

// ‖x_i − y_j‖² between rows, or its square root.
void write_distances(const MatrixView& x, const MatrixView& y, bool squared, MatrixOut out);

// The lower L with L Lᵀ = matrix, or nothing if the matrix is not positive definite.
std::optional<Matrix> cholesky(const MatrixView& matrix);
// L⁻¹ right, for lower triangular L.
Matrix solve_lower(const MatrixView& lower, const MatrixView& right);
Matrix invert_lower(const MatrixView& lower);

// An F with F Fᵀ = matrix and as many columns as its rank, or nothing if the matrix is not positive
// semi-definite. It is the Cholesky factor if that is well conditioned.
std::optional<Matrix> semidefinite_factor(const MatrixView& matrix);

struct Spectrum {
  Vector values;   // ascending
  Matrix vectors;  // one in each column
};
Spectrum symmetric_spectrum(const MatrixView& matrix);

// matrix · V for the rotation V that makes its columns orthogonal.
Matrix with_orthogonal_columns(const MatrixView& matrix);

}  // namespace divfit
