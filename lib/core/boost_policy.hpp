// How Boost.Math is called: in double rather than long double, with infinities returned rather
// than thrown, and with discrete quantiles that invert the CDF.
#pragma once

#include <boost/math/policies/policy.hpp>

namespace divfit {

using BoostPolicy = boost::math::policies::policy<
    boost::math::policies::promote_double<false>,
    boost::math::policies::overflow_error<boost::math::policies::ignore_error>,
    boost::math::policies::discrete_quantile<boost::math::policies::integer_round_up>>;

}  // namespace divfit
