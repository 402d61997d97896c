// How Boost.Math is called: in double rather than long double, and with infinities returned rather
// than thrown.
#pragma once

#include <boost/math/policies/policy.hpp>

namespace divfit {

using BoostPolicy = boost::math::policies::policy<
    boost::math::policies::promote_double<false>,
    boost::math::policies::overflow_error<boost::math::policies::ignore_error>>;

}  // namespace divfit
