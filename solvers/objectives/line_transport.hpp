// Transport on the line between two histograms, with its derivative in the first one's masses.
// Spreading each node's mass over a cell makes the cost smooth in the masses.
#pragma once

#include <vector>

#include "divfit/core/arrays.hpp"

namespace divfit {

// Mass spread evenly from left to right; an atom if they are equal.
struct Cell {
  double left;
  double right;
  double mass;
};

// The mean of |x − y|^order under the best plan. Cells ascend, and each side's masses sum to 1.
// potentials[i] is the derivative in the mass of moved[i], up to a constant.
double line_transport(const std::vector<Cell>& moved, const std::vector<Cell>& fixed, double order,
                      VectorOut potentials);

}  // namespace divfit
