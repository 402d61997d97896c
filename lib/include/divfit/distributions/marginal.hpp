// The distribution of some coordinates alone.
#pragma once

#include <vector>

#include "divfit/distributions/distribution.hpp"

namespace divfit {

// For samples, Gaussians, boxes and their mixtures. `axes` are distinct, and count from 0.
AnyDistribution marginal(const AnyDistribution& distribution, const std::vector<Index>& axes);

}  // namespace divfit
