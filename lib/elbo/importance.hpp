// Decides how much importance sampling a target needs: it adapts the proposal while that pays, and
// then draws until the errors are small enough.
#pragma once

#include "lib/elbo/assess.hpp"
#include "lib/elbo/importance_pool.hpp"

namespace divfit {

struct SamplingGoal {
  // Of the gap. None is the default: 0.02 nat, or 1.5% of the gap if that is more.
  std::optional<double> precision;
  double effective_draws = 0;
  bool needs_elbo = true;
  bool needs_evidence = true;

  double allowed_error(double gap) const;
  // Somewhat less, and the same for any gap, since the evidence is of use by itself.
  double allowed_evidence_error() const { return 0.7 * allowed_error(0); }
};

// A few hundred draws from q, and from heavy tails on q and on each mode.
ImportancePool first_draws(Evaluator& evaluator, const Approximation& q,
                           const std::vector<Mode>& modes, Random& random);

// Returns false if it was stopped before it had finished.
bool refine(ImportancePool& pool, const SamplingGoal& goal, Random& random,
            const StopRequest& must_stop);

}  // namespace divfit
