// Options of a fit. None needs tuning: they set the seed, the budgets and where to start.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>

#include "divfit/distributions/distribution.hpp"

namespace divfit {

struct Progress {
  std::int64_t iteration = 0;
  // Of the target's density for a posterior, else of the objective.
  std::int64_t evaluations = 0;
  double seconds = 0;
  // What is being minimised: the negative ELBO for a posterior.
  double objective = 0;
};

struct FitOptions {
  std::uint64_t seed = 0;
  // 0 uses every core. The result is the same for any number.
  int threads = 0;
  // An earlier fit, used instead of the default starts.
  std::optional<AnyDistribution> start;

  // When a budget runs out, the fit returns its best point so far.
  std::int64_t max_iterations = std::numeric_limits<std::int64_t>::max();
  std::int64_t max_evaluations = std::numeric_limits<std::int64_t>::max();
  double max_seconds = infinity;
  // Called after each iteration, by one thread at a time. Returning false cancels the fit.
  std::function<bool(const Progress&)> progress;
};

}  // namespace divfit
