// The ELBO, the evidence and the gap KL(q‖posterior) of a q that was found elsewhere.
#pragma once

#include <cstdint>
#include <limits>

#include "divfit/distributions/table.hpp"
#include "divfit/elbo/assessment.hpp"
#include "divfit/targets/posterior.hpp"

namespace divfit {

enum class Scale {
  unconstrained,  // the coordinates in which a fit is made, such as log sigma
  user,           // the parameters' own values, such as sigma
};

struct AssessOptions {
  // What q, and any posterior draws, are a distribution of.
  Scale scale = Scale::unconstrained;
  GapOptions gap;

  std::uint64_t seed = 0;
  // 0 uses every core. The result is the same for any number.
  int threads = 0;
  // Checked between batches. When one runs out, the gap is reported as a lower bound.
  std::int64_t max_evaluations = std::numeric_limits<std::int64_t>::max();
  double max_seconds = infinity;
};

// Searches for the posterior's modes, then estimates the evidence by the best method that applies.
Assessment assess(const Posterior& posterior, const Distribution& q,
                  const AssessOptions& options = {});

// Exact, for a finite target. Its evidence is the sum of the counts or weights that made the table.
Assessment assess(const Table& target, const Distribution& q);

}  // namespace divfit
