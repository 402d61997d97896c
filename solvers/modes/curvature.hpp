// Whitening by the curvature of a log density, from differences of its gradient.
#pragma once

#include "divfit/core/random.hpp"
#include "solvers/modes/terrain.hpp"

namespace divfit {

struct Curvature {
  Whitening shape;
  // Whether the old whitening was close enough for the differences to be accurate.
  bool is_settled = false;
};

// Measures in the units of `old`, so repeating it resolves any scales and collinearity. A direction
// that curves upwards is whitened by the size of its curvature.
Curvature measure_curvature(Terrain& terrain, const Site& site, const Whitening& old,
                            Random& random);

// Rescales each axis along which one step loses far more or less than half a nat on both sides, as
// at a kink or on a flat top.
void calibrate_axes(Terrain& terrain, double peak_height, Whitening& shape);

// Whether the density falls no faster than 1/distance along some axis of `shape`, or along
// `heading`, so that its integral is infinite.
bool has_endless_ray(Terrain& terrain, double height, const Whitening& shape,
                     const VectorView& heading);

}  // namespace divfit
