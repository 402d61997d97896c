// Entropic optimal transport: the plan that minimises ⟨plan, cost⟩ + ε KL(plan ‖ p ⊗ q). It is
// found in the log domain, so a small ε does not underflow.
#pragma once

#include "divfit/distributions/samples.hpp"

namespace divfit {

struct SinkhornOptions {
  // On the total mass by which the plan's margins miss p and q.
  double tolerance = 1e-7;
  int max_iterations = 10'000;
  // 0 uses every core.
  int threads = 0;
};

// The plan moves p[i] q[j] exp((source_prices[i] + target_prices[j] − cost(i, j)) / ε).
struct SinkhornPlan {
  bool converged = false;
  // ⟨plan, cost⟩, without the entropy term.
  double cost = 0;
  double margin_error = 0;
  int iterations = 0;
  Vector source_prices;
  Vector target_prices;
};

// `epsilon` is in the units of the costs. The other arguments are those of `transport`.
SinkhornPlan sinkhorn(Numbers p, Numbers q, const MatrixView& costs, double epsilon,
                      const SinkhornOptions& options = {});
SinkhornPlan sinkhorn(const Samples& p, const Samples& q, double order, double epsilon,
                      const SinkhornOptions& options = {});

}  // namespace divfit
