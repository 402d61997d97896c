#include "divfit/distributions/log_densities.hpp"

#include <boost/math/special_functions/digamma.hpp>
#include <limits>

#include "lib/core/boost_policy.hpp"

namespace divfit {

double log_gamma(double x) {
  int sign = 0;
  return ::lgamma_r(x, &sign);
}

double digamma(double x) {
  return x > 0 && std::isfinite(x) ? boost::math::digamma(x, BoostPolicy{})
                                   : std::numeric_limits<double>::quiet_NaN();
}

}  // namespace divfit
