// Distributions as JSON objects, whose "family" says which other keys they have.
#pragma once

#include "divfit/distributions/distribution.hpp"
#include "lib/formats/json.hpp"

namespace divfit {

JsonOut distribution_to_json(const Distribution& distribution);
AnyDistribution distribution_from_json(const JsonField& field);

}  // namespace divfit
