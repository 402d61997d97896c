// What a fit to a posterior returns: the approximation q, how far it is from the posterior, and
// named summaries and draws on the user's scale.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "divfit/elbo/assessment.hpp"
#include "divfit/fit/result.hpp"
#include "divfit/targets/parameters.hpp"

namespace divfit {

// `distribution` is q, in the model's unconstrained coordinates. The ELBO, the log evidence, the
// gap, its verdict and `summary` come from Assessment. If the fit failed or the posterior is
// improper, those numbers are NaN and `summary` is empty.
struct PosteriorFit : Fit, Assessment {
  // One for each value on the user's scale: the rows of `summary`, and the columns of the draws.
  std::vector<std::string> names;
  // The transforms as plain data, unless only the model knows them, as a Stan program does.
  std::optional<Parameters> parameters;

  // Of the `evaluations`, which include the diagnostics, those with a gradient.
  std::int64_t gradient_evaluations = 0;
  // Points at which the model threw or was not finite, and the reason for the last.
  std::int64_t rejections = 0;
  std::string rejection_reason;

  // Whether `summary` and `draws` are corrected by importance weights, and so describe the
  // posterior itself. If not, the weights were unreliable, and they describe q.
  bool corrected() const { return weighted_draws.reliable; }

  // The row of `summary` with this name, such as "eta[3]".
  const ParameterSummary& summary_of(std::string_view name) const;

  // One draw in each row, on the user's scale. If corrected, they are resampled from the weighted
  // draws, and the model is evaluated again when those are worth too few.
  Matrix draws(Index count, std::uint64_t seed = 0) const;
  // The same from q alone, with no correction.
  Matrix approximate_draws(Index count, std::uint64_t seed = 0) const;

  // The model and its modes, for further draws.
  struct Source;
  std::shared_ptr<const Source> source;
};

// The status, the gap and what it means, and the table of summaries.
std::ostream& operator<<(std::ostream& out, const PosteriorFit& result);

}  // namespace divfit
