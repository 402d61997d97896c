// The search for the best optimum: every default start is descended roughly, and the best few
// finely.
#pragma once

#include "solvers/fit/descent.hpp"

namespace divfit {

// With `start`, only that start is descended.
Solution find_best_member(const Problem& problem, const std::optional<AnyDistribution>& start);

}  // namespace divfit
