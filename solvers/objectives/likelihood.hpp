// Forward KL from samples, up to their unknown entropy: the mean of −log q over the rows.
#pragma once

#include "solvers/objectives/objective.hpp"

namespace divfit {

// `samples` are Samples or ShardedSamples.
std::unique_ptr<Objective> likelihood_objective(const Distribution& samples,
                                                const Distribution& example, Effort effort,
                                                std::uint64_t seed);

double mean_negative_log_density(const Distribution& samples, const Distribution& distribution);

}  // namespace divfit
