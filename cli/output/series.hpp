// One distribution as points to draw: its curves, histograms and contours.
#pragma once

#include "cli/output/panels.hpp"
#include "divfit/distributions/samples.hpp"

namespace divfit::cli {

// Where nearly all of the mass of one variable lies, less any very long tail.
Range bulk(const Distribution& distribution);
// The values within `view` that have mass, or nothing if there are too many to draw apart.
std::optional<std::vector<double>> atoms_within(const Distribution& distribution, Range view);

// Samples are smoothed for these two.
Series curve(const AnyDistribution& distribution, Range view);
// Around the densest 50% and 90% of the mass.
Series contours(const AnyDistribution& distribution, Range across, Range up);
// Mass for each unit of x, in about `bins` cells.
Series histogram(const Distribution& distribution, Range view, Index bins);
Series scatter(const Samples& samples);

}  // namespace divfit::cli
