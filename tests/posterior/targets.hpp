// Posteriors whose answers are known in closed form, each with a hand-written gradient.
#pragma once

#include "divfit/distributions/gaussian.hpp"
#include "divfit/targets/posterior.hpp"

namespace divfit::test {

// A posterior of one vector, "x".
Posterior density_of(Index dimension, Posterior::PointGradient function);

// Σ weights[k] parts[k], so the log evidence is log Σ weights.
Posterior mixture_target(const std::vector<double>& weights, const std::vector<Gaussian>& parts);
Posterior gaussian_target(const Gaussian& gaussian, double log_evidence = 0);
// Unit variances, and the same correlation between every two coordinates.
Gaussian equicorrelated(Index dimension, double correlation);

// These are normalised.
// x ~ N(0, 1), y ~ N(x², 0.5²)
Posterior banana_target();
// v ~ N(0, 3²), and `size` more coordinates ~ N(0, variance exp v)
Posterior funnel_target(Index size);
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
