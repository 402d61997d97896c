// The ELBO, the evidence and the gap of q, given the modes that a search has found.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "divfit/distributions/distribution.hpp"
#include "divfit/elbo/assessment.hpp"
#include "lib/elbo/mode.hpp"
#include "lib/targets/evaluator.hpp"

namespace divfit {

// Asked between batches of evaluations. Once it returns true, the work ends with what it has.
using StopRequest = std::function<bool()>;

// q, and any posterior draws in the options, are in the model's unconstrained coordinates. All
// draws are fresh. The first batch, of a few hundred, is made even if `must_stop` is already true.
Assessment assess_with_modes(Evaluator& evaluator, const Distribution& q,
                             const std::vector<Mode>& modes, const GapOptions& options,
                             std::uint64_t seed, const StopRequest& must_stop = {});

// What is reported where there is no gap to estimate, as for an improper posterior: NaN for each
// number, the verdict `unreliable`, and `reason` as the explanation.
Assessment no_assessment(const std::string& reason);

}  // namespace divfit
