// An affine map x = centre + L z, under which a target is about standard normal in z. L is lower
// triangular, or diagonal where memory must stay linear in the dimension.
#pragma once

#include "divfit/core/arrays.hpp"

namespace divfit {

// The most coordinates for which a dense L is estimated.
inline constexpr Index dense_whitening_limit = 256;

struct Whitening {
  Vector centre;
  Vector scales;  // the diagonal of L
  Matrix lower;   // all of L; empty if it is diagonal

  static Whitening diagonal(Vector centre, Vector scales);
  static Whitening dense(Vector centre, Matrix lower);

  Index dimension() const { return centre.size(); }
  bool is_dense() const { return lower.size() > 0; }
  double log_determinant() const { return scales.array().log().sum(); }

  Vector step(const VectorView& z) const;             // L z
  Vector whiten(const VectorView& x) const;           // L⁻¹ (x − centre)
  Vector whiten_gradient(const VectorView& g) const;  // Lᵀ g
  // The same for many points, one in each row.
  Matrix steps(const MatrixView& z) const;
  Matrix whiten_gradients(const MatrixView& g) const;
};

}  // namespace divfit
