// Closed forms between two Gaussians, arranged so that close ones do not cancel.
#pragma once

#include "divfit/distributions/gaussian.hpp"

namespace divfit {

bool share_covariance(const Gaussian& p, const Gaussian& q);

// log(∫ p^α q^(1−α)) / (α(α − 1)), which is KL(p‖q) at α = 1 and KL(q‖p) at α = 0.
double gaussian_log_form(const Gaussian& p, const Gaussian& q, double order);

// log sup p/q
double gaussian_largest_log_ratio(const Gaussian& p, const Gaussian& q);

}  // namespace divfit
