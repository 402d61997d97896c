#include "lib/numerics/linear_algebra.hpp"

#include <Eigen/Eigenvalues>
#include <cmath>

#include "lib/core/parallel.hpp"
#include "lib/numerics/large_arrays.hpp"

namespace divfit {
namespace {

// Where a recursion splits a size, so that the first part is a whole number of vectors.
Index first_half(Index size) { return (size + 15) / 16 * 8; }

// rows ← rows L⁻ᵀ
void divide_by_transpose(const MatrixView& lower, MatrixOut rows) {
  const Index size = lower.rows();
  if (size <= 8) {
    for (Index j = 0; j < size; ++j) {
      for (Index k = 0; k < j; ++k) rows.col(j) -= lower(j, k) * rows.col(k);
      rows.col(j) /= lower(j, j);
    }
    return;
  }
  const Index head = first_half(size);
  const Index tail = size - head;
  divide_by_transpose(lower.topLeftCorner(head, head), rows.leftCols(head));
  add_product_a_bt(rows.leftCols(head), lower.bottomLeftCorner(tail, head), -1,
                   rows.rightCols(tail));
  divide_by_transpose(lower.bottomRightCorner(tail, tail), rows.rightCols(tail));
}

constexpr Index solved_rows = 128;

bool factor_in_place(MatrixOut matrix) {
  const Index size = matrix.rows();
  if (size <= 48) {
    for (Index j = 0; j < size; ++j) {
      auto column = matrix.col(j).tail(size - j);
      for (Index k = 0; k < j; ++k) column -= matrix(j, k) * matrix.col(k).tail(size - j);
      if (!std::isfinite(column[0]) || column[0] <= 0) return false;
      const double pivot = std::sqrt(column[0]);
      column /= pivot;
      column[0] = pivot;
    }
    return true;
  }
  const Index head = first_half(size);
  const Index tail = size - head;
  if (!factor_in_place(matrix.topLeftCorner(head, head))) return false;
  for_blocks(tail, solved_rows, [&](Index begin, Index count) {
    divide_by_transpose(matrix.topLeftCorner(head, head),
                        matrix.block(head + begin, 0, count, head));
  });
  add_lower_square(matrix.bottomLeftCorner(tail, head), -1, matrix.bottomRightCorner(tail, tail));
  return factor_in_place(matrix.bottomRightCorner(tail, tail));
}

// Cholesky with pivoting, on the scale of each coordinate's own variance.
std::optional<Matrix> pivoted_factor(const MatrixView& matrix) {
  constexpr Index batch = 64;
  const Index size = matrix.rows();
  if (matrix.diagonal().minCoeff() < 0) return std::nullopt;
  const Vector sds = matrix.diagonal().cwiseSqrt();
  const Vector units =
      (sds.array() > 0).select(sds, std::max(sds.maxCoeff(), 1e-150)).cwiseInverse();
  Matrix residual = units.asDiagonal() * matrix * units.asDiagonal();
  Vector left = residual.diagonal();
  Matrix factor(size, size);
  Index rank = 0;
  Index applied = 0;  // the columns already taken off `residual`
  for (; rank < size; ++rank) {
    Index pivot = 0;
    const double largest = left.maxCoeff(&pivot);
    // Variances that have gone negative show how coarsely the matrix was rounded.
    if (largest <= std::max(1e-15 * (size + 16), -10 * left.minCoeff())) break;
    auto column = factor.col(rank);
    column.head(pivot) = residual.row(pivot).head(pivot);
    column.tail(size - pivot) = residual.col(pivot).tail(size - pivot);
    add_product_a_bt(factor.middleCols(applied, rank - applied),
                     factor.block(pivot, applied, 1, rank - applied), -1, column);
    column /= std::sqrt(largest);
    left -= column.cwiseAbs2();
    left[pivot] = 0;
    if (rank + 1 - applied < batch) continue;
    add_lower_square(factor.middleCols(applied, batch), -1, residual);
    applied += batch;
  }
  add_lower_square(factor.middleCols(applied, rank - applied), -1, residual);
  for (Index j = 0; j < size; ++j) {
    // Single-precision rounding passes.
    if (residual.col(j).tail(size - j).cwiseAbs().maxCoeff() > 1e-4) return std::nullopt;
  }
  return Matrix(sds.asDiagonal() * factor.leftCols(rank));
}

}  // namespace

std::optional<Matrix> cholesky(const MatrixView& matrix) {
  Matrix lower = large_array(matrix.rows(), matrix.cols());
  for_blocks(matrix.cols(), 256, [&](Index begin, Index size) {
    lower.middleCols(begin, size) = matrix.middleCols(begin, size);
  });
  if (!factor_in_place(lower)) return std::nullopt;
  lower.triangularView<Eigen::StrictlyUpper>().setZero();
  return lower;
}

Matrix solve_lower(const MatrixView& lower, const MatrixView& right) {
  const Index size = lower.rows();
  Matrix solution = right;
  if (right.cols() < 4 || size <= 16) {
    for (auto column : solution.colwise()) {
      for (Index k = 0; k < size; ++k) {
        if (column[k] == 0) continue;
        column[k] /= lower(k, k);
        column.tail(size - k - 1) -= column[k] * lower.col(k).tail(size - k - 1);
      }
    }
    return solution;
  }
  for_blocks(right.cols(), solved_rows, [&](Index begin, Index count) {
    // Leading zeros stay zero, which saves two thirds of the work on a triangular right side.
    Index rest = size;
    while (rest > 0 && right.row(size - rest).segment(begin, count).isZero(0)) --rest;
    auto block = solution.block(size - rest, begin, rest, count);
    Matrix rows = block.transpose();
    divide_by_transpose(lower.bottomRightCorner(rest, rest), rows);
    block = rows.transpose();
  });
  return solution;
}

Matrix invert_lower(const MatrixView& lower) {
  return solve_lower(lower, Matrix::Identity(lower.rows(), lower.rows()));
}

std::optional<Matrix> semidefinite_factor(const MatrixView& matrix) {
  auto lower = cholesky(matrix);
  if (lower && (lower->diagonal().array().square() > 1e-9 * matrix.diagonal().array()).all())
    return lower;
  lower.reset();
  return pivoted_factor(matrix);
}

Spectrum symmetric_spectrum(const MatrixView& matrix) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(matrix);
  return {solver.eigenvalues(), solver.eigenvectors()};
}

Matrix with_orthogonal_columns(const MatrixView& matrix) {
  const Spectrum spectrum = symmetric_spectrum(multiply_at_b(matrix, matrix));
  Matrix turned = multiply(matrix, spectrum.vectors);
  // The Gram matrix loses the short columns beside a very long one; Jacobi's rotations do not.
  const bool is_graded = spectrum.values.maxCoeff() > 1e6 * spectrum.values.minCoeff();
  for (int sweep = 0; is_graded && sweep < 3; ++sweep) {
    for (Index j = turned.cols() - 1; j > 0; --j) {
      for (Index i = 0; i < j; ++i) {
        Eigen::JacobiRotation<double> rotation;
        rotation.makeJacobi(turned.col(i).squaredNorm(), turned.col(i).dot(turned.col(j)),
                            turned.col(j).squaredNorm());
        turned.applyOnTheRight(i, j, rotation);
      }
    }
  }
  return turned;
}

}  // namespace divfit
