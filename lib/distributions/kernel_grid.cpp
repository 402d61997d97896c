#include "lib/distributions/kernel_grid.hpp"

#include <cmath>
#include <numbers>

#include "lib/kernels/elementwise.hpp"

namespace divfit {
namespace {

constexpr double cell_width = 0.5;
// The windows leave out at most 10⁻¹² of the total weight.
constexpr double least_grid_sum = 1e-7;

}  // namespace

template <class Visit>
void KernelGrid::for_each_line(const VectorView& point, const Visit& visit) const {
  Eigen::Matrix<double, window, 3> heights = decltype(heights)::Zero();
  Index corner = 0;
  for (Index axis = 0; axis < point.size(); ++axis) {
    const double position = (point[axis] - lower_[axis]) / cell_width;
    const auto first = static_cast<Index>(position);
    corner += first * strides_[axis];
    const Line offsets = Line::LinSpaced(1 - 0.5 * window, 0.5 * window);
    heights.col(axis) = -(cell_width * (offsets.array() - (position - first))).square();
  }
  kernels::exp(heights.data(), heights.size(), 0, heights.data());
  const Line along = heights.col(0);
  for (Index k = 0; k < (point.size() == 3 ? window : 1); ++k) {
    for (Index j = 0; j < window; ++j)
      visit(corner + j * strides_[1] + k * strides_[2], along, heights(j, 1) * heights(k, 2));
  }
}

std::optional<KernelGrid> KernelGrid::over(const Matrix& centres, const Vector& weights) {
  const Index dimension = centres.cols();
  if (dimension < 2 || dimension > 3 || weights.size() < std::pow(window, dimension) / 2)
    return std::nullopt;
  KernelGrid grid;
  grid.lower_ = centres.colwise().minCoeff().array() - 5;
  grid.upper_ = centres.colwise().maxCoeff().array() + 5;
  const Vector extents = ((grid.upper_ - grid.lower_) / cell_width).array().floor() + window;
  if (!(extents.prod() <= 0x1p20 + 32.0 * weights.size())) return std::nullopt;
  for (Index axis = 0; axis < dimension; ++axis)
    grid.strides_[axis + 1] = grid.strides_[axis] * static_cast<Index>(extents[axis]);
  grid.cells_ = Vector::Zero(grid.strides_[dimension]);

  const double scale = std::pow(cell_width * std::sqrt(2 / std::numbers::pi), dimension);
  Vector centre(dimension);
  for (Index i = 0; i < weights.size(); ++i) {
    centre = centres.row(i);
    grid.for_each_line(centre, [&](Index first, const Line& along, double factor) {
      grid.cells_.segment<window>(first) += scale * weights[i] * factor * along;
    });
  }
  return grid;
}

std::optional<double> KernelGrid::sum(const VectorView& point) const {
  if (!(point.array() >= lower_.array() && point.array() <= upper_.array()).all())
    return std::nullopt;
  double total = 0;
  for_each_line(point, [&](Index first, const Line& along, double factor) {
    total += factor * cells_.segment<window>(first).dot(along);
  });
  return total > least_grid_sum ? std::optional(total) : std::nullopt;
}

}  // namespace divfit
