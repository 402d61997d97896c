// Distributions on separate points, as tables and as samples.
#pragma once

#include "divfit/distributions/samples.hpp"
#include "divfit/distributions/table.hpp"

namespace divfit {

// Any discrete distribution, or samples of one variable.
Table as_table(const Distribution& distribution);

Samples as_samples(Atoms atoms);

// The sample size if it is known, and otherwise Kish's effective one.
double effective_rows(const Samples& samples);

}  // namespace divfit
