// Default starting points, most promising first. Objectives here have local optima: one that covers
// every mode, and one on each mode or group of modes.
#pragma once

#include <vector>

#include "divfit/families/mixture_family.hpp"
#include "solvers/fit/descent.hpp"

namespace divfit {

std::vector<AnyDistribution> single_starts(const Problem& problem);
std::vector<AnyDistribution> mixture_starts(const Problem& problem, const MixtureFamily& family);
// For when every other start is infinitely far: much wider members, and much narrower ones.
std::vector<AnyDistribution> last_resort_starts(const Problem& problem);

}  // namespace divfit
