// How far a fit to a real posterior is from its reference answers.
#pragma once

#include <algorithm>
#include <cmath>

#include "divfit/posterior/fit.hpp"
#include "tests/models/real_posteriors.hpp"

namespace divfit::test {

struct SummaryErrors {
  // The worst of |mean − reference| / reference SD, and of |log(SD / reference SD)|.
  double mean = 0;
  double sd = 0;

  bool is_accurate() const { return mean <= 0.15 && sd <= 0.15; }
};

inline SummaryErrors summary_errors(const PosteriorFit& result, const RealPosterior& real) {
  if (result.summary.empty()) return {infinity, infinity};
  SummaryErrors worst;
  for (const ReferenceMoments& reference : real.reference) {
    const ParameterSummary& found = result.summary_of(reference.name);
    const double mean = std::abs(found.mean - reference.mean) / reference.sd;
    const double sd = std::abs(std::log(found.sd / reference.sd));
    if (std::isnan(mean + sd)) return {infinity, infinity};
    worst = {std::max(worst.mean, mean), std::max(worst.sd, sd)};
  }
  return worst;
}

}  // namespace divfit::test
