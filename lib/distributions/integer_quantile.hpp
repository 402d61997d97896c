// The quantile of a distribution on the integers, found on its own CDF. Boost's discrete quantiles
// can miss by one where the probability equals a value of the CDF.
#pragma once

#include <cmath>

#include "divfit/distributions/univariate.hpp"

namespace divfit {

inline double integer_quantile(const Univariate& distribution, double probability) {
  const auto reaches = [&](double x) { return distribution.cdf(x) >= probability; };
  double above = std::ceil(distribution.expectation());
  double below = above - 1;
  for (double step = 1; !reaches(above); step *= 2) below = std::exchange(above, above + step);
  for (double step = 1; reaches(below); step *= 2) above = std::exchange(below, below - step);
  while (above - below > 1) {
    const double middle = std::floor((below + above) / 2);
    (reaches(middle) ? above : below) = middle;
  }
  return above;
}

}  // namespace divfit
