// Wasserstein distances in one dimension, where the best plan matches equal quantiles.
#pragma once

#include "divfit/distributions/distribution.hpp"

namespace divfit {

Estimate line_wasserstein(const Distribution& p, const Distribution& q, double order);

}  // namespace divfit
