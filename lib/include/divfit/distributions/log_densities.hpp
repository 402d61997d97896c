// Normalised log densities, written once for double, Jets and Vars. Models and the distribution
// classes both use them. They assume valid parameters and a point within the support.
#pragma once

#include <cmath>
#include <concepts>
#include <numbers>

namespace divfit {

inline constexpr double log_two_pi = 1.8378770664093454836;

// A double, or a number that carries derivatives; not a vector of them.
template <class T>
concept ScalarLike = requires(const T& x) {
  { -x < 0.0 } -> std::convertible_to<bool>;
};

// Unlike std::lgamma, this writes no global variable.
double log_gamma(double x);
double digamma(double x);

// Ceres' Jets have no lgamma.
template <class Jet>
  requires requires(Jet x) { x.a, x.v; }
Jet log_gamma(const Jet& x) {
  return Jet(log_gamma(x.a), x.v * digamma(x.a));
}

// weight · log(x), which is 0 where both are 0.
auto times_log(const auto& weight, const auto& x) {
  using std::log;
  using Result = decltype(weight * log(x));
  return weight == 0.0 && x == 0.0 ? Result(0.0) : weight * log(x);
}

// weight · log(1 − x), which is 0 where the weight is 0 and x is 1.
auto times_log_complement(const auto& weight, const auto& x) {
  using std::log1p;
  using Result = decltype(weight * log1p(-x));
  return weight == 0.0 && x == 1.0 ? Result(0.0) : weight * log1p(-x);
}

auto normal_log_density(const auto& x, const auto& mean, const auto& sd) {
  using std::log;
  const auto z = (x - mean) / (1.0 * sd);
  return -0.5 * (z * z + log_two_pi) - log(sd);
}

auto student_t_log_density(const auto& x, const auto& degrees, const auto& location,
                           const auto& scale) {
  using std::log, std::log1p;
  const auto z = (x - location) / (1.0 * scale);
  const auto half = 0.5 * (degrees + 1.0);
  return log_gamma(half) - log_gamma(0.5 * degrees) - 0.5 * log(std::numbers::pi * degrees) -
         log(scale) - half * log1p(z * z / degrees);
}

auto beta_log_density(const auto& x, const auto& alpha, const auto& beta) {
  return log_gamma(alpha + beta) - log_gamma(alpha) - log_gamma(beta) + times_log(alpha - 1.0, x) +
         times_log_complement(beta - 1.0, x);
}

auto gamma_log_density(const auto& x, const auto& shape, const auto& rate) {
  using std::log;
  return log(rate) - log_gamma(shape) + times_log(shape - 1.0, rate * x) - rate * x;
}

auto binomial_log_mass(double successes, double trials, const ScalarLike auto& p) {
  const double failures = trials - successes;
  return log_gamma(trials + 1) - log_gamma(successes + 1) - log_gamma(failures + 1) +
         times_log(successes, p) + times_log_complement(failures, p);
}

auto poisson_log_mass(double count, const ScalarLike auto& rate) {
  return times_log(count, rate) - rate - log_gamma(count + 1);
}

}  // namespace divfit
