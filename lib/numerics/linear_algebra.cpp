#include "lib/numerics/linear_algebra.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

namespace divfit {

Matrix multiply(const MatrixView& a, const MatrixView& b) { return a * b; }

Matrix multiply_at_b(const MatrixView& a, const MatrixView& b) { return a.transpose() * b; }

Matrix multiply_a_bt(const MatrixView& a, const MatrixView& b) { return a * b.transpose(); }

std::optional<Matrix> cholesky(const MatrixView& matrix) {
  const Eigen::LLT<Matrix> factor(matrix);
  if (factor.info() != Eigen::Success || !factor.matrixLLT().allFinite()) return std::nullopt;
  return Matrix(factor.matrixL());
}

Matrix solve_lower(const MatrixView& lower, const MatrixView& right) {
  return lower.triangularView<Eigen::Lower>().solve(right);
}

Matrix invert_lower(const MatrixView& lower) {
  return solve_lower(lower, Matrix::Identity(lower.rows(), lower.rows()));
}

Spectrum symmetric_spectrum(const MatrixView& matrix) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(matrix);
  return {solver.eigenvalues(), solver.eigenvectors()};
}

}  // namespace divfit
