// Every distribution, family and divergence, from its spelling on the command line.
#pragma once

#include <string_view>
#include <vector>

#include "divfit/distributions/distribution.hpp"
#include "divfit/divergences/divergence.hpp"
#include "divfit/families/family.hpp"

namespace divfit::cli {

AnyDistribution parse_distribution(std::string_view text);
AnyFamily parse_family(std::string_view text);
AnyDivergence parse_divergence(std::string_view text);

// What `measure` tries when no divergence is named.
std::vector<AnyDivergence> usual_divergences();

}  // namespace divfit::cli
