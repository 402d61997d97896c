// Variational inference: fit a family to a posterior, and report the KL gap that remains.
#pragma once

#include <vector>

#include "divfit/divergences/kl.hpp"
#include "divfit/families/family.hpp"
#include "divfit/fit/options.hpp"
#include "divfit/posterior/posterior_fit.hpp"
#include "divfit/targets/posterior.hpp"

namespace divfit {

// The family, and any `options.start`, are in the posterior's unconstrained coordinates.
PosteriorFit fit(const Posterior& posterior, const Family& family,
                 const Divergence& divergence = ReverseKl{}, const FitOptions& options = {},
                 const GapOptions& gap_options = {});

// One fit for each family, smallest gap first. Each has the whole of any budget.
std::vector<PosteriorFit> compare(const Posterior& posterior,
                                  const std::vector<AnyFamily>& families,
                                  const Divergence& divergence = ReverseKl{},
                                  const FitOptions& options = {},
                                  const GapOptions& gap_options = {});

}  // namespace divfit
