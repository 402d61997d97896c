// The last step of every fit to a posterior, whichever solver found q.
#pragma once

#include <vector>

#include "divfit/posterior/posterior_fit.hpp"
#include "divfit/targets/posterior.hpp"
#include "lib/elbo/approximation.hpp"
#include "lib/sampling/mode.hpp"
#include "lib/targets/evaluator.hpp"
#include "solvers/minimiser/budget.hpp"

namespace divfit {

struct PosteriorFit::Source {
  Posterior posterior;
  std::vector<Mode> modes;
  int threads = 0;
  // Whether q is a distribution of the parameters' own values, as a bounded family is.
  bool is_on_user_scale = false;

  Approximation view_of(const Distribution& q) const {
    return {q, is_on_user_scale ? &posterior.model() : nullptr};
  }
};

// Assesses `found.distribution` on fresh draws, unless the fit failed or has no optimum, and adds
// the names, the counts and the trace. A reverse KL takes the gap as its value.
PosteriorFit report_fit(Fit found, PosteriorFit::Source source, Evaluator& evaluator,
                        Budget& budget, const GapOptions& gap_options, std::uint64_t seed);

}  // namespace divfit
