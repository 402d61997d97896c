// Checks that several distributions share.
#pragma once

#include <string_view>

#include "divfit/distributions/distribution.hpp"

namespace divfit {

void check_cdf_argument(const Distribution& distribution, double x);
void check_quantile_argument(const Distribution& distribution, double probability);

// A shape, or degrees of freedom: positive, and small enough for log Γ to keep its accuracy.
void require_shape(std::string_view argument, double shape);

// Finite, and square with the size of the mean.
void require_square(std::string_view argument, const MatrixView& matrix, Index dimension);
// The same, and symmetric as nearly as single precision can be.
void require_covariance(std::string_view argument, const MatrixView& matrix, Index dimension);

// Probabilities must sum to 1 as nearly as single precision can; that rounding is divided out.
Vector checked_probabilities(std::string_view argument, Vector probabilities);

// Divides weights by their sum, and returns the logarithm of that sum.
double normalise_weights(std::string_view argument, Vector& weights);

}  // namespace divfit
