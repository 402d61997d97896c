// The search for a posterior's modes from spread-out starts, with the curvature at each.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "lib/sampling/mode.hpp"
#include "lib/targets/evaluator.hpp"
#include "solvers/minimiser/budget.hpp"

namespace divfit {

struct ModeSearch {
  // By descending `log_mass`. Empty only if the density could be evaluated nowhere.
  std::vector<Mode> modes;
  // Status::failed if `modes` is empty; Status::no_finite_optimum if the posterior is improper.
  std::optional<Stop> failure;
};

// `hints` are tried before the usual starts. It adds its evaluations to the budget, records no
// iterations, and returns the best points so far once the budget is exhausted.
ModeSearch find_modes(Evaluator& evaluator, Budget& budget, std::uint64_t seed,
                      const std::vector<Vector>& hints = {});

}  // namespace divfit
