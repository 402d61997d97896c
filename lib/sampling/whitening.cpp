#include "lib/sampling/whitening.hpp"

#include <utility>

#include "lib/numerics/linear_algebra.hpp"

namespace divfit {

Whitening Whitening::diagonal(Vector centre, Vector scales) {
  return {std::move(centre), std::move(scales), Matrix()};
}

Whitening Whitening::dense(Vector centre, Matrix lower) {
  Vector scales = lower.diagonal();
  return {std::move(centre), std::move(scales), std::move(lower)};
}

Vector Whitening::step(const VectorView& z) const {
  if (!is_dense()) return scales.cwiseProduct(z);
  Vector x = Vector::Zero(dimension());
  for (Index j = 0; j < dimension(); ++j) x += z[j] * lower.col(j);
  return x;
}

Vector Whitening::whiten(const VectorView& x) const {
  return is_dense() ? Vector(solve_lower(lower, x - centre)) : (x - centre).cwiseQuotient(scales);
}

Vector Whitening::whiten_gradient(const VectorView& g) const {
  if (!is_dense()) return scales.cwiseProduct(g);
  Vector whitened(dimension());
  for (Index j = 0; j < dimension(); ++j) whitened[j] = lower.col(j).dot(g);
  return whitened;
}

Matrix Whitening::steps(const MatrixView& z) const {
  return is_dense() ? multiply_a_bt(z, lower) : Matrix(z * scales.asDiagonal());
}

Matrix Whitening::whiten_gradients(const MatrixView& g) const {
  return is_dense() ? multiply(g, lower) : Matrix(g * scales.asDiagonal());
}

}  // namespace divfit
