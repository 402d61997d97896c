// Sliced Wasserstein: the mean, over directions, of transport along each.
#pragma once

#include "solvers/objectives/objective.hpp"

namespace divfit {

// Unit vectors in the columns, spread evenly. One dimension has only one.
Matrix even_directions(Index dimension, Index count, std::uint64_t seed);

// For one Gaussian, whose every slice is a Gaussian and so needs no nodes.
std::unique_ptr<Objective> sliced_gaussian_objective(const Distribution& target, double order,
                                                     Effort effort, std::uint64_t seed);

}  // namespace divfit
