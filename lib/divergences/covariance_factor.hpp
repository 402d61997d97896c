// A covariance that may be singular, as F with F Fᵀ = Σ and as few columns as are needed.
#pragma once

#include <string_view>

#include "divfit/distributions/distribution.hpp"

namespace divfit {

// Throws, naming `argument`, unless the covariance is symmetric and positive semi-definite.
Matrix covariance_factor(std::string_view argument, const MatrixView& covariance, Index dimension);

// Throws, naming the measure, if the distribution has no finite mean or variance.
Vector finite_mean(std::string_view measure, const Distribution& distribution);

// Whether its coordinates are uncorrelated by construction.
bool is_uncorrelated(const Distribution& distribution);

}  // namespace divfit
