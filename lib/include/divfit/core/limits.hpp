// The sizes past which input is refused, before anything is allocated for it.
#pragma once

#include "divfit/core/arrays.hpp"

namespace divfit::limits {

// Numbers in one table, set of samples or set of draws.
inline constexpr Index entries = Index{1} << 30;
// A binomial's n, a Poisson's rate, or a shape. Log densities lose about 1e-15 times this.
inline constexpr Index count = 10'000'000'000;
// Integers over which a binomial, Poisson or discrete uniform is summed.
inline constexpr Index listed_atoms = Index{1} << 26;
// Coordinates of a point.
inline constexpr Index dimension = 1'000'000;
// Coordinates of a point wherever a dense covariance is formed.
inline constexpr Index dense_dimension = 16'384;
// Coordinates of a posterior that is fitted with a full covariance.
inline constexpr Index dense_posterior_dimension = 2'048;
// Components of a mixture.
inline constexpr Index components = 10'000;
// Mixtures within mixtures.
inline constexpr Index nesting = 32;

}  // namespace divfit::limits
