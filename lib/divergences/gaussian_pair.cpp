#include "lib/divergences/gaussian_pair.hpp"

#include <boost/math/special_functions/log1p.hpp>
#include <cmath>

#include "lib/core/boost_policy.hpp"
#include "lib/numerics/linear_algebra.hpp"

namespace divfit {
namespace {

// eˣ − 1 − x
double exp_less_tangent(double x) {
  return std::abs(x) < 0.5 ? -boost::math::log1pmx(std::expm1(x), BoostPolicy{})
                           : std::expm1(x) - x;
}

double log_of_ratio(double a, double b) {
  return std::abs(a - b) < 0.5 * b ? std::log1p((a - b) / b) : std::log(a) - std::log(b);
}

// The log form from N(shift, exp(log_variance)) to N(0, 1).
double axis_log_form(double shift, double log_variance, double order) {
  if (order == 1) return (shift * shift + exp_less_tangent(log_variance)) / 2;
  const double rest = 1 - order;
  const double variance = order + rest * std::exp(log_variance);
  if (variance <= 0) return infinity;
  const bool overflows = std::isinf(variance);
  const double log_blend = overflows ? std::log(rest) + log_variance : std::log(variance);
  const double log_mix = std::abs(log_variance) * std::max(order, 1.0) < 30
                             ? std::log1p(order * exp_less_tangent(-rest * log_variance) +
                                          rest * exp_less_tangent(order * log_variance))
                             : log_blend - rest * log_variance;
  const double z = shift / (overflows ? std::exp(log_blend / 2) : std::sqrt(variance));
  return (z * z + log_mix / (order * rest)) / 2;
}

bool are_diagonal(const Gaussian& p, const Gaussian& q) {
  return p.dimension() == 1 || (p.form() == Gaussian::Form::diagonal && q.form() == p.form());
}

// p in coordinates where q is standard: its mean, and its Cholesky factor less the identity.
struct Whitened {
  Vector shift;
  Matrix excess;
  Vector log_variances;  // of each coordinate, given those before it

  Whitened(const Gaussian& p, const Gaussian& q) : log_variances(p.dimension()) {
    const Matrix p_factor = p.cholesky_factor();
    const Matrix q_factor = q.cholesky_factor();
    shift = solve_lower(q_factor, p.mean() - q.mean());
    excess = solve_lower(q_factor, p_factor - q_factor);
    for (Index i = 0; i < shift.size(); ++i) {
      log_variances[i] = 2 * log_of_ratio(p_factor(i, i), q_factor(i, i));
    }
  }

  // p's covariance less the identity.
  Matrix covariance_excess() const {
    return excess + excess.transpose() + multiply_a_bt(excess, excess);
  }
};

// p along independent axes on which q is standard.
struct Axes {
  Vector shifts;
  Vector log_variances;
};

Axes principal_axes(const Whitened& p) {
  const Spectrum spectrum = symmetric_spectrum(p.covariance_excess());
  return {multiply_at_b(spectrum.vectors, p.shift), spectrum.values.array().max(-1).log1p()};
}

Axes coordinate_axes(const Gaussian& p, const Gaussian& q) {
  return {(p.mean() - q.mean()).cwiseQuotient(q.sds()),
          2 * p.sds().binaryExpr(q.sds(), &log_of_ratio)};
}

double axes_log_form(const Axes& axes, double order) {
  double sum = 0;
  for (Index i = 0; i < axes.shifts.size(); ++i) {
    sum += axis_log_form(axes.shifts[i], axes.log_variances[i], order);
  }
  return sum;
}

}  // namespace

bool share_covariance(const Gaussian& p, const Gaussian& q) {
  return p.form() == q.form() && p.scales() == q.scales() &&
         p.factor().cols() == q.factor().cols() && p.factor() == q.factor();
}

double gaussian_log_form(const Gaussian& p, const Gaussian& q, double order) {
  if (order < 0.5) return gaussian_log_form(q, p, 1 - order);
  if (are_diagonal(p, q)) return axes_log_form(coordinate_axes(p, q), order);

  Whitened whitened(p, q);
  if (order == 1) {
    whitened.excess.diagonal().setZero();
    return axes_log_form({whitened.shift, whitened.log_variances}, 1) +
           whitened.excess.squaredNorm() / 2;
  }
  // Log determinants cancel when the covariances are close; eigenvalues fail when they are not.
  if (whitened.excess.norm() < 0.05) return axes_log_form(principal_axes(whitened), order);
  Matrix mixed = (1 - order) * whitened.covariance_excess();
  mixed.diagonal().array() += 1;
  const auto lower = cholesky(mixed);
  if (!lower) return infinity;
  const double log_mix =
      2 * lower->diagonal().array().log().sum() - (1 - order) * whitened.log_variances.sum();
  return (solve_lower(*lower, whitened.shift).squaredNorm() + log_mix / (order * (1 - order))) / 2;
}

double gaussian_largest_log_ratio(const Gaussian& p, const Gaussian& q) {
  const Axes axes = are_diagonal(p, q) ? coordinate_axes(p, q) : principal_axes(Whitened(p, q));
  double sum = (q.log_determinant() - p.log_determinant()) / 2;
  for (Index i = 0; i < axes.shifts.size(); ++i) {
    if (axes.shifts[i] == 0 && axes.log_variances[i] == 0) continue;
    if (axes.log_variances[i] >= 0) return infinity;
    sum -= axes.shifts[i] * axes.shifts[i] / (2 * std::expm1(axes.log_variances[i]));
  }
  return sum;
}

}  // namespace divfit
