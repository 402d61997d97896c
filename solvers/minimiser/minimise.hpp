// Local minimisation by Ceres' L-BFGS. Ceres' thresholds are absolute, so callers scale their
// coordinates until a unit step is a large one.
#pragma once

#include <functional>

#include "divfit/core/arrays.hpp"

namespace divfit {

// Returns the cost and writes its gradient. Anything not finite marks the point as infeasible.
using CostFunction = std::function<double(const VectorView& point, VectorOut gradient)>;

struct MinimiseOptions {
  int max_iterations = 1000;
  // Converged when two iterations running each gain no more than this. It is absolute, since a log
  // density has an arbitrary constant.
  double cost_tolerance = 1e-12;
  // Converged when no entry of the gradient is larger.
  double gradient_tolerance = 1e-9;
  // Past steps kept by L-BFGS.
  int memory = 20;
  // Called after each iteration with its cost. Returning false stops the search.
  std::function<bool(double cost)> on_iteration;
  // Asked after each evaluation. Returning true stops the search, even inside a line search.
  std::function<bool()> is_done;
};

enum class Outcome {
  converged,
  stalled,  // no step lowers the cost, yet the gradient is not small: a kink, a wall or rounding
  iteration_limit,
  stopped,
  infeasible_start,
};

// The best point evaluated, whatever the outcome.
struct Minimum {
  Vector point;
  double cost = infinity;
  Vector gradient;
  Outcome outcome = Outcome::infeasible_start;
  int iterations = 0;
  int evaluations = 0;
};

Minimum minimise(const CostFunction& cost, const VectorView& start,
                 const MinimiseOptions& options = {});

}  // namespace divfit
