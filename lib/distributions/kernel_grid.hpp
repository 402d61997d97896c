// Sums of unit Gaussian kernels in two or three dimensions, in a time that does not depend on their
// number. Each kernel is two narrower ones convolved, and the trapezoid rule on a grid gives that
// integral to about eight digits.
#pragma once

#include <array>
#include <optional>

#include "divfit/core/arrays.hpp"

namespace divfit {

class KernelGrid {
 public:
  // One centre in each row, with weights that sum to 1. Nothing where a grid would not pay.
  static std::optional<KernelGrid> over(const Matrix& centres, const Vector& weights);

  // Σ weights[i] exp(−½‖point − centres[i]‖²). Nothing if that is too small to be accurate.
  std::optional<double> sum(const VectorView& point) const;

 private:
  static constexpr Index window = 20;
  using Line = Eigen::Matrix<double, window, 1>;

  // Calls visit(first cell, heights along it, their factor) for each line of cells around a point.
  template <class Visit>
  void for_each_line(const VectorView& point, const Visit& visit) const;

  Vector lower_;  // the box of points whose windows are on the grid
  Vector upper_;
  std::array<Index, 4> strides_{1};
  Vector cells_;
};

}  // namespace divfit
