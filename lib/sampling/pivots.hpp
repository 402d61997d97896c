// Which coordinate a flare should follow.
#pragma once

#include <vector>

#include "divfit/distributions/gaussian.hpp"

namespace divfit {

// The coordinates on which the widths and centres of the others seem to depend most, best first.
// `z` holds the points in whitened coordinates.
std::vector<Index> likely_pivots(const Matrix& points, const Matrix& z, const Vector& weights,
                                 Index count);

// The same from the density's gradients: where they differ most from those of `shape`.
Index steepest_pivot(const Gaussian& shape, const Matrix& points, const Matrix& gradients);

}  // namespace divfit
