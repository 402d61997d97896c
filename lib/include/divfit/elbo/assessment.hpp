// How far an approximation q is from a posterior: the gap KL(q‖posterior) = log evidence − ELBO,
// with the diagnostics that say whether to believe it.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "divfit/core/estimate.hpp"
#include "divfit/elbo/weighted_draws.hpp"

namespace divfit {

enum class Verdict {
  exact,        // by a finite sum or quadrature
  reliable,     // sampled, and right to within a few errors
  lower_bound,  // the evidence may be understated, and the gap with it
  unreliable,   // the gap says nothing
};

// As JSON spells it, such as "lower-bound".
std::string to_string(Verdict verdict);

// A mode that holds posterior mass which q leaves out.
struct MissedMode {
  Vector location;  // on the user's scale
  double posterior_mass = 0;
  double q_mass = 0;
};

struct Assessment {
  Estimate elbo;
  // Where the model gives its prior apart: ELBO = expected_log_likelihood − kl_to_prior.
  std::optional<Estimate> expected_log_likelihood;
  std::optional<Estimate> kl_to_prior;

  Estimate log_evidence;
  // Not clamped: for a near-exact q it may fall below zero by an error or two.
  Estimate gap;
  // KL(posterior‖q), where posterior draws were given.
  std::optional<Estimate> forward_kl;

  Verdict verdict = Verdict::unreliable;
  // In plain sentences: what the gap and the verdict mean, and what to try.
  std::string explanation;
  // The Pareto shape of the importance weights' tail; none where they are constant or unused.
  std::optional<double> k_hat;
  std::vector<MissedMode> missed_modes;  // heaviest first

  // The best draws of the posterior that were made, in unconstrained coordinates.
  WeightedDraws weighted_draws;
  // On the user's scale: of the posterior if the weighted draws are reliable, else of q.
  std::vector<ParameterSummary> summary;
  // Of the density, for this assessment alone.
  std::int64_t gap_evaluations = 0;
};

// The ELBO, the evidence, the gap and the explanation. The summary prints separately.
std::ostream& operator<<(std::ostream& out, const Assessment& assessment);

struct GapOptions {
  // The standard error wanted for the gap, in nats. The default is 0.02, or 1.5% of a large gap.
  std::optional<double> precision;
  // The least effective sample size wanted of the weighted draws.
  Index effective_draws = 0;
  // The log evidence, if it is known.
  std::optional<double> log_evidence;
  // Draws of the posterior in the order in which they were sampled, one in each row. They select
  // bridge sampling.
  std::optional<Matrix> posterior_draws;
};

}  // namespace divfit
