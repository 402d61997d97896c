// Pareto-smoothed importance sampling (Vehtari, Simpson, Gelman, Yao and Gabry 2024): the largest
// weights are replaced by the quantiles of a generalised Pareto distribution fitted to them.
#pragma once

#include "divfit/core/arrays.hpp"

namespace divfit {

// Smooths `weights` in place, and returns the fitted shape k̂. It is infinite, and nothing is
// smoothed, if fewer than five weights stand out from the rest.
double pareto_smooth(VectorOut weights);

// Estimates from `count` draws can be trusted while k̂ is below this.
double k_hat_threshold(Index count);

// (Σ w)² / Σ w², or 0 if every weight is 0.
double effective_size(const VectorView& weights);

// exp(log_weights), scaled so that the largest is 1; all 0 if every entry is −inf.
Vector relative_weights(const VectorView& log_weights);

}  // namespace divfit
