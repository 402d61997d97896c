// Gauss–Legendre panels along one coordinate.
#pragma once

#include <vector>

#include "divfit/distributions/distribution.hpp"

namespace divfit {

// The landmarks of all the distributions' parts, thinned where they crowd each other. Edges stay.
std::vector<double> merged_landmarks(const std::vector<const Distribution*>& distributions,
                                     Index coordinate);

struct LineRule {
  Vector points;
  Vector weights;
};

// Cuts each gap between marks into 2^resolution panels of eight points.
LineRule panel_rule(const std::vector<double>& marks, int resolution);

}  // namespace divfit
