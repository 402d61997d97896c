// Choosing rows of a set of draws.
#pragma once

#include <vector>

#include "divfit/core/random.hpp"

namespace divfit {

// Ascending indices, each as often as its share of the weights asks, to within one.
std::vector<Index> systematic_choices(const VectorView& weights, Index count, Random& random);

}  // namespace divfit
