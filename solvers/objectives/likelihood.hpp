// Forward KL from samples, up to their unknown entropy: the mean of −log q over the rows.
#pragma once

#include "divfit/distributions/samples.hpp"
#include "solvers/objectives/objective.hpp"

namespace divfit {

std::unique_ptr<Objective> likelihood_objective(const Samples& samples, const Distribution& example,
                                                Effort effort, std::uint64_t seed);

double mean_negative_log_density(const Samples& samples, const Distribution& distribution);

}  // namespace divfit
