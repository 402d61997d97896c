// BFGS with a weak Wolfe line search, which follows the creases of a piecewise smooth cost (Lewis
// and Overton). Ceres' strong Wolfe search cannot end at a kink, and so stalls on the first crease.
#pragma once

#include "solvers/minimiser/minimise.hpp"

namespace divfit {

// Goes on from where `minimise` ended. It keeps a dense matrix, so it suits few coordinates.
Minimum follow_kinks(const CostFunction& cost, Minimum from, const MinimiseOptions& options);

}  // namespace divfit
