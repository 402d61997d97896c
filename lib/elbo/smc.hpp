// Tempered sequential Monte Carlo (Del Moral, Doucet and Jasra 2006): particles travel from the
// proposal to the posterior along proposal^(1 − β) posterior^β, moved by Hamiltonian dynamics.
#pragma once

#include <optional>

#include "lib/elbo/assess.hpp"
#include "lib/elbo/importance_pool.hpp"

namespace divfit {

struct SmcResult {
  Mean log_evidence;
  WeightedDraws draws;
};

// Runs at least twice, each time from a proposal fitted to the last run's particles, until the
// error is below `allowed_error` or `most_evaluations` are spent. Returns nothing if no run ended.
std::optional<SmcResult> run_smc(Evaluator& evaluator, Proposal proposal, double allowed_error,
                                 std::int64_t most_evaluations, Random& random,
                                 const StopRequest& must_stop);

}  // namespace divfit
