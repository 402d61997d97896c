// What a fit returns.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "divfit/distributions/distribution.hpp"
#include "divfit/fit/options.hpp"

namespace divfit {

enum class Status {
  converged,
  out_of_budget,
  cancelled,
  degenerate,         // the fit collapsed, and a floor holds it
  no_finite_optimum,  // every member is infinitely far, or the best is a limit outside the family
  failed,
};

// As JSON spells it, such as "out-of-budget".
std::string to_string(Status status);

struct Fit {
  // The best point found, whatever the status.
  AnyDistribution distribution;
  Status status = Status::converged;
  std::string reason;

  std::string family_name;
  std::string divergence_name;
  Estimate divergence;

  Index parameter_count = 0;
  // Where the target is data of known size.
  std::optional<double> bic;
  // Where importance weights stand in for the target's own mass.
  std::optional<double> effective_sample_size;

  std::int64_t evaluations = 0;
  std::vector<Progress> trace;
};

std::ostream& operator<<(std::ostream& out, const Fit& result);

}  // namespace divfit
