// A distribution on the line as one atom for each band of its quantiles.
#pragma once

#include "lib/transport/sorted_atoms.hpp"

namespace divfit {

// count + 1 probabilities from 0 to 1, which lie closer together in the tails.
Vector band_levels(Index count);

// The mean of the quantile function between each two neighbouring `levels`.
Vector band_means(const SortedAtoms& atoms, const Vector& levels);

// The same for the standard normal, with each band's mass.
SortedAtoms normal_bands(Index count);

}  // namespace divfit
