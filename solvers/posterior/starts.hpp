// Rough Gaussian fits, one for each region of a posterior that holds mass.
#pragma once

#include <vector>

#include "lib/sampling/mode.hpp"
#include "solvers/posterior/descent.hpp"
#include "solvers/posterior/form.hpp"

namespace divfit::reverse_kl {

// Distinct fits by descending ELBO, from the modes with a log mass within `margin` of the best
// ELBO. There is always one, and if it has failed it is the only one.
std::vector<Solution> fit_regions(Problem& problem, const std::vector<Mode>& modes,
                                  const Form& form, double margin, Index most);

// With weights in proportion to exp ELBO, which are the best if the regions do not overlap.
Candidate mixture_of(const std::vector<Solution>& regions);

}  // namespace divfit::reverse_kl
