// The ELBO, the evidence and the gap of q, given the modes that a search has found.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "divfit/elbo/assessment.hpp"
#include "lib/elbo/approximation.hpp"
#include "lib/sampling/mode.hpp"
#include "lib/targets/evaluator.hpp"

namespace divfit {

// Asked between batches of evaluations. Once it returns true, the work ends with what it has.
using StopRequest = std::function<bool()>;

// The share of q that may fall where the density cannot be evaluated, as in a far tail. The gap is
// then that of the rest of q; past this it is infinite.
inline constexpr double most_rejected_share = 0.01;

// Throws if the options make no sense for a posterior of this dimension.
void check_gap_options(const GapOptions& options, Index dimension);

// A plain Distribution q, and any posterior draws in the options, are in unconstrained coordinates.
// All draws are fresh. The first batch, of a few hundred, is made even if `must_stop` is already
// true.
Assessment assess_with_modes(Evaluator& evaluator, const Approximation& q,
                             const std::vector<Mode>& modes, const GapOptions& options,
                             std::uint64_t seed, const StopRequest& must_stop = {});

// What is reported where there is no gap to estimate, as for an improper posterior: NaN for each
// number, the verdict `unreliable`, and `reason` as the explanation.
Assessment no_assessment(const std::string& reason);

}  // namespace divfit
