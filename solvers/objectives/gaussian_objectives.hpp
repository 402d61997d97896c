// Short cuts for Gaussian members, in closed form: the α-divergences and W2 from a Gaussian,
// forward KL from anything with moments, sliced Wasserstein, and MMD between mixtures or from
// samples.
#pragma once

#include "solvers/objectives/objective.hpp"

namespace divfit {

// Null where no closed form applies.
std::unique_ptr<Objective> gaussian_objective(const Distribution& target,
                                              const Divergence& divergence,
                                              const Distribution& example, Effort effort,
                                              std::uint64_t seed);

}  // namespace divfit
