// The log densities and links that models use beyond those of the distribution classes. Each takes
// any mix of doubles and a model's scalars, and assumes valid parameters and a point in the
// support.
#pragma once

#include <cmath>
#include <numbers>

#include "divfit/autodiff/operands.hpp"
#include "divfit/distributions/log_densities.hpp"

namespace divfit {

using autodiff::value_of;

// 1 / (1 + exp(−x)).
auto logistic(const autodiff::Number auto& x) {
  const double odds = std::exp(-std::abs(value_of(x)));
  const double larger = 1 / (1 + odds);
  return autodiff::chain(value_of(x) < 0 ? odds * larger : larger, x, odds * larger * larger);
}

// log(1 + exp x).
auto softplus(const autodiff::Number auto& x) {
  const double at = value_of(x);
  const double odds = std::exp(-std::abs(at));
  return autodiff::chain(std::max(at, 0.0) + std::log1p(odds), x, (at < 0 ? odds : 1) / (1 + odds));
}

// log(exp x + exp y).
template <autodiff::Number X, autodiff::Number Y>
auto log_sum_exp(const X& x, const Y& y) {
  using T = autodiff::ResultOf<X, Y>;
  const bool x_leads = value_of(x) >= value_of(y);
  const T larger = x_leads ? T(x) : T(y);
  const T smaller = x_leads ? T(y) : T(x);
  if (value_of(smaller) == -infinity) return larger;
  const double odds = std::exp(value_of(smaller) - value_of(larger));
  const double share = 1 / (1 + odds);
  return autodiff::chain(value_of(larger) + std::log1p(odds), larger, share, smaller, odds * share);
}

auto cauchy_log_density(const auto& x, const auto& location, const auto& scale) {
  using std::log, std::log1p;
  const auto z = (x - location) / (1.0 * scale);
  return -log(std::numbers::pi * scale) - log1p(z * z);
}

auto laplace_log_density(const auto& x, const auto& location, const auto& scale) {
  using std::abs, std::log;
  return -log(2.0 * scale) - abs(x - location) / (1.0 * scale);
}

// log x has this mean and SD.
auto lognormal_log_density(const auto& x, const auto& mean, const auto& sd) {
  using std::log;
  const auto log_x = log(x);
  return normal_log_density(log_x, mean, sd) - log_x;
}

auto exponential_log_density(const auto& x, const auto& rate) {
  using std::log;
  return log(rate) - rate * x;
}

auto inverse_gamma_log_density(const auto& x, const auto& shape, const auto& scale) {
  using std::log;
  return gamma_log_density(1.0 / x, shape, scale) - 2.0 * log(x);
}

auto bernoulli_logit_log_mass(double outcome, const ScalarLike auto& logit) {
  return -softplus(outcome != 0 ? -logit : logit);
}

auto binomial_logit_log_mass(double successes, double trials, const ScalarLike auto& logit) {
  const double failures = trials - successes;
  return log_gamma(trials + 1) - log_gamma(successes + 1) - log_gamma(failures + 1) -
         successes * softplus(-logit) - failures * softplus(logit);
}

auto poisson_log_rate_log_mass(double count, const ScalarLike auto& log_rate) {
  using std::exp;
  return count * log_rate - exp(log_rate) - log_gamma(count + 1);
}

// The variance is mean + mean² / dispersion.
auto negative_binomial_log_mass(double count, const ScalarLike auto& mean,
                                const ScalarLike auto& dispersion) {
  using std::log1p;
  return log_gamma(count + dispersion) - log_gamma(dispersion) - log_gamma(count + 1) +
         times_log(count, mean / (1.0 * mean + dispersion)) -
         dispersion * log1p(mean / (1.0 * dispersion));
}

}  // namespace divfit
