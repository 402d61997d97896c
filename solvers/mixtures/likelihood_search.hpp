// The search for a Gaussian mixture of the highest likelihood: short runs of EM on a sketch of the
// target, from fresh clusterings and from the best run with one component moved elsewhere.
#pragma once

#include <vector>

#include "divfit/families/mixture_family.hpp"
#include "solvers/fit/descent.hpp"

namespace divfit {

// Whether there are several components, all Gaussians that EM can update in closed form.
bool suits_em(const MixtureFamily& family);

// The best mixture found, for the solver to finish.
std::vector<AnyDistribution> likelihood_search(const Problem& problem, const MixtureFamily& family);

}  // namespace divfit
