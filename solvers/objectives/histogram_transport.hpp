// Transport on the line between two histograms, with its derivative in the first one's masses.
// Spreading each node's mass over a cell makes the cost smooth in the masses.
#pragma once

#include <cmath>
#include <vector>

#include "divfit/core/arrays.hpp"

namespace divfit {

// |gap|^order.
struct GroundCost {
  double order;

  // |gap|^(order − 1), with the sign of the gap.
  double signed_power(double gap) const {
    if (order == 2 || gap == 0) return gap;
    return std::copysign(order == 1 ? 1 : std::pow(std::abs(gap), order - 1), gap);
  }
  double operator()(double gap) const { return gap * signed_power(gap); }
};

// Mass spread evenly from left to right; an atom if they are equal.
struct Cell {
  double left;
  double right;
  double mass;
};

// The mean of |x − y|^order under the best plan. Cells ascend, and each side's masses sum to 1.
// potentials[i] is the derivative in the mass of moved[i], up to a constant.
double histogram_transport(const std::vector<Cell>& moved, const std::vector<Cell>& fixed,
                           double order, VectorOut potentials);

}  // namespace divfit
