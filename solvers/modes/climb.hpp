// One climb to a mode: rounds of L-BFGS, each whitened by the curvature where the last one ended.
#pragma once

#include "divfit/core/random.hpp"
#include "lib/sampling/mode.hpp"
#include "solvers/modes/terrain.hpp"

namespace divfit {

struct Summit {
  Mode mode;
  bool is_improper = false;
};

// `units` is the whitening in which the first curvature is measured.
Summit climb(Terrain& terrain, const Site& start, const Whitening& units, Random& random);

}  // namespace divfit
