// Nodes for distributions that spread over too many integers to visit each one at every step.
#pragma once

#include <optional>

#include "lib/nodes/nodes.hpp"

namespace divfit {

bool spans_many_integers(const Distribution* part);

// One node for each run of integers, with about `count` runs across each wide distribution. The
// values of the others keep a node each. Nothing if none is wide.
std::optional<Nodes> integer_groups(const std::vector<const Distribution*>& distributions,
                                    Index count);

}  // namespace divfit
