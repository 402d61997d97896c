// Weighted points that stand for a distribution.
#pragma once

#include <cstdint>

#include "divfit/distributions/samples.hpp"
#include "lib/nodes/nodes.hpp"

namespace divfit {

// Nodes for one distribution alone, without those of negligible mass. They are its atoms; or in one
// dimension panels, at least `count` nodes in all; or else about `count` quasi-random points.
Nodes own_nodes(const Distribution& distribution, Index count, std::uint64_t seed);

// Those nodes with their masses; or at most `count` atoms; or that many rows, drawn evenly by
// weight.
Samples sketch(const Distribution& distribution, Index count, std::uint64_t seed);

// The atoms of one variable, with neighbours merged into at most `count`. This keeps the mean, and
// errs far less than drawing.
Samples merged(const Distribution& line, Index count);

}  // namespace divfit
