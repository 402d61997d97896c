// Which modes hold posterior mass that q leaves out.
#pragma once

#include <vector>

#include "divfit/elbo/assessment.hpp"
#include "lib/sampling/mode.hpp"

namespace divfit {

// Each draw belongs to the mode whose Laplace approximation, given heavy tails, is densest at it.
// Where the posterior's draws are not reliable, the masses are Laplace's.
std::vector<MissedMode> find_missed_modes(const Model& model, const std::vector<Mode>& modes,
                                          const WeightedDraws& posterior, const Matrix& q_draws);

}  // namespace divfit
