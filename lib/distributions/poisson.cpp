#include "divfit/distributions/poisson.hpp"

#include <boost/math/special_functions/gamma.hpp>
#include <boost/random/poisson_distribution.hpp>

#include "divfit/core/limits.hpp"
#include "divfit/distributions/log_densities.hpp"
#include "lib/core/boost_policy.hpp"
#include "lib/core/checks.hpp"
#include "lib/distributions/integer_quantile.hpp"

namespace divfit {

Poisson::Poisson(double rate) : rate_(rate) {
  if (std::isnan(rate) || rate < 0 || rate > limits::count) {
    reject("Poisson: rate is {}, but must lie in [0, {}]", rate, limits::count);
  }
}

std::string Poisson::describe() const { return fmt::format("poisson({:.6g})", rate_); }

Matrix Poisson::draw(Index count, Random& random) const {
  if (rate_ == 0) return Matrix::Zero(count, 1);
  const boost::random::poisson_distribution<std::int64_t> sampler(rate_);
  return Matrix::NullaryExpr(count, 1, [&] { return static_cast<double>(sampler(random)); });
}

double Poisson::log_density_within(double x) const { return poisson_log_mass(x, rate_); }

double Poisson::cdf_within(double x) const {
  return boost::math::gamma_q(x + 1, rate_, BoostPolicy{});
}

double Poisson::quantile_within(double probability) const {
  return integer_quantile(*this, probability);
}

}  // namespace divfit
