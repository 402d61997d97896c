#include "lib/sampling/whitening.hpp"

#include <utility>

#include "lib/kernels/likelihood.hpp"
#include "lib/numerics/linear_algebra.hpp"
#include "lib/numerics/operands.hpp"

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
  kernels::add_columns(points_of(lower), z.data(), x.data());
  return x;
}

Vector Whitening::whiten(const VectorView& x) const {
  return is_dense() ? Vector(solve_lower(lower, x - centre)) : (x - centre).cwiseQuotient(scales);
}

Vector Whitening::whiten_gradient(const VectorView& g) const {
  if (!is_dense()) return scales.cwiseProduct(g);
  Vector whitened(dimension());
  kernels::dot_columns(points_of(lower), g.data(), whitened.data());
  return whitened;
}

Matrix Whitening::steps(const MatrixView& z) const {
  return is_dense() ? multiply_a_bt(z, lower) : Matrix(z * scales.asDiagonal());
}

Matrix Whitening::whiten_gradients(const MatrixView& g) const {
  return is_dense() ? multiply(g, lower) : Matrix(g * scales.asDiagonal());
}

}  // namespace divfit
