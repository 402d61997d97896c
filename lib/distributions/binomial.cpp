#include "divfit/distributions/binomial.hpp"

#include <boost/math/special_functions/beta.hpp>
#include <boost/random/binomial_distribution.hpp>

#include "divfit/core/limits.hpp"
#include "divfit/distributions/log_densities.hpp"
#include "lib/core/boost_policy.hpp"
#include "lib/core/checks.hpp"
#include "lib/distributions/integer_quantile.hpp"

namespace divfit {

Binomial::Binomial(std::int64_t n, double p) : n_(n), p_(p) {
  require_count("Binomial: n", n, 0, limits::count);
  require_probability("Binomial: p", p);
}

std::string Binomial::describe() const { return fmt::format("binomial({}, {:.6g})", n_, p_); }

Interval Binomial::support() const {
  const auto n = static_cast<double>(n_);
  return {p_ == 1 ? n : 0, p_ == 0 ? 0 : n};
}

Matrix Binomial::draw(Index count, Random& random) const {
  const boost::random::binomial_distribution<std::int64_t> sampler(n_, p_);
  return Matrix::NullaryExpr(count, 1, [&] { return static_cast<double>(sampler(random)); });
}

double Binomial::log_density_within(double x) const { return binomial_log_mass(x, n_, p_); }

double Binomial::cdf_within(double x) const {
  return boost::math::ibetac(x + 1, n_ - x, p_, BoostPolicy{});
}

double Binomial::quantile_within(double probability) const {
  return integer_quantile(*this, probability);
}

}  // namespace divfit
