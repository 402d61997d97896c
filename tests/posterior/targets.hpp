// Posteriors whose answers are known in closed form, each with a hand-written gradient.
#pragma once

#include "divfit/distributions/gaussian.hpp"
#include "tests/support/known_targets.hpp"

namespace divfit::test {

// Σ weights[k] parts[k], so the log evidence is log Σ weights.
Posterior mixture_target(const std::vector<double>& weights, const std::vector<Gaussian>& parts);
Posterior gaussian_target(const Gaussian& gaussian, double log_evidence = 0);
// Unit variances, and the same correlation between every two coordinates.
Gaussian equicorrelated(Index dimension, double correlation);

// These are normalised.
// Independent Student's t coordinates.
Posterior student_target(Index dimension, double degrees);
// 0.6 N(−3, 1) + 0.4 N(3, 0.7²)
Posterior two_mode_target();

// y ~ N(intercept[g] + slope[g] x, sigma) on simulated data, with four rows for each group. The
// intercepts and slopes are drawn around their own means, and the dimension is 2 groups + 5.
// The data come from means 1 and −0.5, SDs 0.8 and 0.4, and sigma 0.5. Since x is centred in each
// group, the effects are independent given those five, and a diagonal Gaussian estimates them
// without bias.
Posterior grouped_regression(Index groups);

// KL(q‖p) in closed form.
double gaussian_kl(const Distribution& q, const Gaussian& p);

}  // namespace divfit::test
