// Log densities summed over vectors: the fast way to write a likelihood. Any argument may be a
// scalar, which stands for every term, a vector or Eigen expression, or linear(…). Sizes must
// agree.
#pragma once

#include <span>

#include "divfit/autodiff/operands.hpp"
#include "divfit/targets/linear.hpp"
#include "divfit/targets/scalar_densities.hpp"

namespace divfit {

// The sums themselves, compiled into the library.
namespace sums {
using Operands = std::span<const autodiff::Operand>;
double normal(Operands operands);
double student_t(Operands operands);
double cauchy(Operands operands);
double laplace(Operands operands);
double lognormal(Operands operands);
double exponential(Operands operands);
double gamma(Operands operands);
double inverse_gamma(Operands operands);
double beta(Operands operands);
double bernoulli_logit(Operands operands);
double binomial(Operands operands);
double binomial_logit(Operands operands);
double poisson(Operands operands);
double poisson_log_rate(Operands operands);
double negative_binomial(Operands operands);
double dirichlet(Operands operands);
double multivariate_normal(Operands operands);
double log_sum_exp(Operands operands);
}  // namespace sums

template <class... Arguments>
concept AnyVector = !(autodiff::Number<Arguments> && ...);

template <class A, class B, class C>
  requires AnyVector<A, B, C>
auto normal_log_density(const A& x, const B& mean, const C& sd) {
  return autodiff::apply(sums::normal, x, mean, sd);
}

template <class A, class B, class C, class D>
  requires AnyVector<A, B, C, D>
auto student_t_log_density(const A& x, const B& degrees, const C& location, const D& scale) {
  return autodiff::apply(sums::student_t, x, degrees, location, scale);
}

template <class A, class B, class C>
  requires AnyVector<A, B, C>
auto cauchy_log_density(const A& x, const B& location, const C& scale) {
  return autodiff::apply(sums::cauchy, x, location, scale);
}

template <class A, class B, class C>
  requires AnyVector<A, B, C>
auto laplace_log_density(const A& x, const B& location, const C& scale) {
  return autodiff::apply(sums::laplace, x, location, scale);
}

template <class A, class B, class C>
  requires AnyVector<A, B, C>
auto lognormal_log_density(const A& x, const B& mean, const C& sd) {
  return autodiff::apply(sums::lognormal, x, mean, sd);
}

template <class A, class B>
  requires AnyVector<A, B>
auto exponential_log_density(const A& x, const B& rate) {
  return autodiff::apply(sums::exponential, x, rate);
}

template <class A, class B, class C>
  requires AnyVector<A, B, C>
auto gamma_log_density(const A& x, const B& shape, const C& rate) {
  return autodiff::apply(sums::gamma, x, shape, rate);
}

template <class A, class B, class C>
  requires AnyVector<A, B, C>
auto inverse_gamma_log_density(const A& x, const B& shape, const C& scale) {
  return autodiff::apply(sums::inverse_gamma, x, shape, scale);
}

template <class A, class B, class C>
  requires AnyVector<A, B, C>
auto beta_log_density(const A& x, const B& alpha, const C& beta) {
  return autodiff::apply(sums::beta, x, alpha, beta);
}

template <class A, class B>
  requires AnyVector<A, B>
auto bernoulli_logit_log_mass(const A& outcomes, const B& logit) {
  return autodiff::apply(sums::bernoulli_logit, outcomes, logit);
}

template <class A, class B, class C>
  requires AnyVector<A, B, C>
auto binomial_log_mass(const A& successes, const B& trials, const C& p) {
  return autodiff::apply(sums::binomial, successes, trials, p);
}

template <class A, class B, class C>
  requires AnyVector<A, B, C>
auto binomial_logit_log_mass(const A& successes, const B& trials, const C& logit) {
  return autodiff::apply(sums::binomial_logit, successes, trials, logit);
}

template <class A, class B>
  requires AnyVector<A, B>
auto poisson_log_mass(const A& counts, const B& rate) {
  return autodiff::apply(sums::poisson, counts, rate);
}

template <class A, class B>
  requires AnyVector<A, B>
auto poisson_log_rate_log_mass(const A& counts, const B& log_rate) {
  return autodiff::apply(sums::poisson_log_rate, counts, log_rate);
}

template <class A, class B, class C>
  requires AnyVector<A, B, C>
auto negative_binomial_log_mass(const A& counts, const B& mean, const C& dispersion) {
  return autodiff::apply(sums::negative_binomial, counts, mean, dispersion);
}

// Of one point on the simplex. A scalar concentration is shared by every entry.
auto dirichlet_log_density(const autodiff::NumberArray auto& x, const auto& concentration) {
  return autodiff::apply(sums::dirichlet, x, concentration);
}

// Of one vector. Only the lower triangle of the covariance is read.
auto multivariate_normal_log_density(const autodiff::NumberArray auto& x, const auto& mean,
                                     const autodiff::NumberArray auto& covariance) {
  return autodiff::apply(sums::multivariate_normal, x, mean, covariance);
}

// log Σ exp(x).
auto log_sum_exp(const autodiff::NumberArray auto& x) {
  return autodiff::apply(sums::log_sum_exp, x);
}

}  // namespace divfit
