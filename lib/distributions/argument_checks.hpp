// Checks that several distributions share.
#pragma once

#include <string_view>

#include "divfit/distributions/distribution.hpp"

namespace divfit {

void check_cdf_argument(const Distribution& distribution, double x);
void check_quantile_argument(const Distribution& distribution, double probability);

// A shape, or degrees of freedom: positive, and small enough for log Γ to keep its accuracy.
void require_shape(std::string_view argument, double shape);

// Probabilities must sum to 1 as nearly as single precision can; that rounding is divided out.
Vector checked_probabilities(std::string_view argument, Vector probabilities);

// Divides weights by their sum, and returns the logarithm of that sum.
double normalise_weights(std::string_view argument, Vector& weights);

}  // namespace divfit
