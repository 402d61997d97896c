// Checks that a distribution or a family keeps its contract. The built-in ones pass these; run them
// on your own. Each returns one line for each fault, and so nothing if all is well.
#pragma once

#include <string>
#include <vector>

#include "divfit/families/family.hpp"

namespace divfit {

// The density against its total, moments, entropy, CDF, quantiles, bounds and draws.
std::vector<std::string> check_distribution(const Distribution& distribution);

// The start and the chart at `member`, with the score against finite differences.
std::vector<std::string> check_family(const Family& family, const Distribution& member);

}  // namespace divfit
