// A change of coordinates that straightens a funnel or a curved ridge. One coordinate t is the
// pivot; along each other axis the centre is a quadratic in t and the width is exp(rate · t). It
// extrapolates, so a proposal reaches the neck of a funnel that no draw has yet visited.
#pragma once

#include <optional>

#include "divfit/distributions/gaussian.hpp"

namespace divfit {

class Flare {
 public:
  // The whitening of `shape`, with no bend or flare yet, turned so that t follows `pivot`.
  Flare(const Gaussian& shape, Index pivot);
  // The same, from the whitening at this flare's middle.
  Flare turned_to(Index pivot) const;
  Index pivot() const { return pivot_; }

  struct Straightened {
    Matrix points;
    Vector log_jacobians;  // of the map to them
  };
  Straightened straighten(const MatrixView& points) const;
  Matrix restore(const MatrixView& straight) const;

  // Refitted so that the weighted points straighten to about a standard t distribution with these
  // degrees of freedom. The weights sum to 1. Nothing if they are too few to tell.
  std::optional<Flare> fitted_to(const Matrix& points, const Vector& weights, double degrees) const;

  // The same from the density's gradient at each point, for a flare with no bend or rate yet. Each
  // point then tells as many numbers as there are dimensions, and the weights only place the pivot.
  std::optional<Flare> fitted_to_slopes(const Matrix& points, const Matrix& gradients,
                                        const Vector& weights) const;

  // Independent coordinates with about the place and widths of its middle.
  Gaussian outline() const;

 private:
  void turn(Index pivot);
  Matrix framed(const MatrixView& points) const;
  void change_axes(const Matrix& change, const Matrix& inverse_change, double log_determinant);
  void change_other_axes(const Matrix& change, const Matrix& inverse_change,
                         double log_determinant);
  bool fit_pivot(const Matrix& points, const Vector& weights);
  void fit_axes(const Matrix& points, const Vector& weights);
  bool decorrelate(const Matrix& points, const Vector& weights);
  bool turn_to_slopes(const Matrix& points, const Matrix& gradients);
  bool is_finite() const;

  Index pivot_ = 0;
  Vector centre_;
  Matrix axes_;  // one in each column; the first is the pivot's
  Matrix inverse_axes_;
  double log_determinant_;
  Matrix bends_;  // for each axis a column: the coefficients of 1, t and t²
  Vector rates_;
};

}  // namespace divfit
