#include "lib/targets/transforms.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lib/core/checks.hpp"

namespace divfit::transforms {
namespace {

double constrain_bounds(double lower, double upper, Index size, const double* u, double* x) {
  const bool has_lower = std::isfinite(lower);
  const bool has_upper = std::isfinite(upper);
  if (!has_lower && !has_upper) {
    std::copy_n(u, size, x);
    return 0;
  }
  if (has_lower != has_upper) {
    for (Index i = 0; i < size; ++i) {
      x[i] = has_lower ? lower + std::exp(u[i]) : upper - std::exp(u[i]);
    }
    return std::accumulate(u, u + size, 0.0);
  }
  const double width = upper - lower;
  double log_jacobian = size * std::log(width);
  for (Index i = 0; i < size; ++i) {
    // Measured from the nearer bound, so that no digits are lost next to either.
    const double odds = std::exp(-std::abs(u[i]));
    const double inset = width * odds / (1 + odds);
    x[i] = u[i] < 0 ? lower + inset : upper - inset;
    log_jacobian -= std::abs(u[i]) + 2 * std::log1p(odds);
  }
  return log_jacobian;
}

void pull_back_bounds(double lower, double upper, Index size, const double* u, const double* slope,
                      double* gradient) {
  const bool has_lower = std::isfinite(lower);
  const bool has_upper = std::isfinite(upper);
  if (!has_lower && !has_upper) {
    std::copy_n(slope, size, gradient);
    return;
  }
  for (Index i = 0; i < size; ++i) {
    if (has_lower != has_upper) {
      gradient[i] = (has_lower ? slope[i] : -slope[i]) * std::exp(u[i]) + 1;
    } else {
      const double odds = std::exp(-std::abs(u[i]));
      gradient[i] = slope[i] * (upper - lower) * odds / ((1 + odds) * (1 + odds)) -
                    std::copysign((1 - odds) / (1 + odds), u[i]);
    }
  }
}

// The log-ratios are spanned by Helmert's orthonormal contrasts: coordinate k − 1 raises the first
// k entries and lowers the next. No entry is then special, unlike in stick-breaking.
double contrast_scale(Index k) { return 1 / std::sqrt(k * (k + 1.0)); }

template <class Entry>
void project_on_contrasts(Index size, const Entry& entry, double* out) {
  double earlier = 0;
  for (Index k = 1; k < size; ++k) {
    earlier += entry(k - 1);
    out[k - 1] = (earlier - k * entry(k)) * contrast_scale(k);
  }
}

double constrain_simplex(Index size, const double* u, double* x) {
  double later = 0;
  for (Index k = size - 1; k > 0; --k) {
    const double step = u[k - 1] * contrast_scale(k);
    x[k] = later - k * step;
    later += step;
  }
  x[0] = later;
  const double peak = *std::max_element(x, x + size);
  double total = 0;
  for (Index k = 0; k < size; ++k) total += x[k] = std::exp(x[k] - peak);
  for (Index k = 0; k < size; ++k) x[k] /= total;
  // Σ log x + ½ log size, where the log-ratios sum to zero.
  return 0.5 * std::log(size) - size * (peak + std::log(total));
}

void unconstrain_simplex(const Parameter& parameter, const double* x, double* u) {
  const Index size = parameter.size();
  require_positive("unconstrain: " + parameter.name, Eigen::Map<const Vector>(x, size));
  // Draws that were printed to six digits must pass.
  if (const double total = std::accumulate(x, x + size, 0.0); std::abs(total - 1) > 1e-5) {
    reject("unconstrain: {} sums to {}, but a simplex must sum to 1", parameter.name, total);
  }
  project_on_contrasts(size, [&](Index k) { return std::log(x[k]); }, u);
}

}  // namespace

double constrain(const Parameter& parameter, const double* u, double* x) {
  const Index size = parameter.size();
  if (parameter.constraint == Constraint::simplex) return constrain_simplex(size, u, x);
  if (parameter.constraint == Constraint::bounds) {
    return constrain_bounds(parameter.lower, parameter.upper, size, u, x);
  }
  double log_jacobian = constrain_bounds(parameter.lower, infinity, 1, u, x);
  for (Index i = 1; i < size; ++i) {
    x[i] = x[i - 1] + std::exp(u[i]);
    log_jacobian += u[i];
  }
  return log_jacobian;
}

void pull_back(const Parameter& parameter, const double* u, const double* x, const double* slope,
               double* gradient) {
  const Index size = parameter.size();
  if (parameter.constraint == Constraint::bounds) {
    pull_back_bounds(parameter.lower, parameter.upper, size, u, slope, gradient);
  } else if (parameter.constraint == Constraint::simplex) {
    const double level = std::inner_product(x, x + size, slope, 0.0) + size;
    project_on_contrasts(size, [&](Index k) { return x[k] * (slope[k] - level); }, gradient);
  } else {
    double later = 0;
    for (Index i = size - 1; i > 0; --i) {
      later += slope[i];
      gradient[i] = later * std::exp(u[i]) + 1;
    }
    later += slope[0];
    pull_back_bounds(parameter.lower, infinity, 1, u, &later, gradient);
  }
}

void unconstrain(const Parameter& parameter, const double* x, double* u) {
  if (parameter.constraint == Constraint::simplex) return unconstrain_simplex(parameter, x, u);
  const double upper = parameter.upper;
  for (Index i = 0, size = parameter.size(); i < size; ++i) {
    const bool follows = parameter.constraint == Constraint::ordered && i > 0;
    const double lower = follows ? x[i - 1] : parameter.lower;
    if (!(lower < x[i] && x[i] < upper)) {
      reject("unconstrain: {} is {} at index {}, but must lie strictly between {} and {}",
             parameter.name, x[i], i, lower, upper);
    }
    if (std::isfinite(lower)) {
      u[i] = std::log(x[i] - lower) - (std::isfinite(upper) ? std::log(upper - x[i]) : 0);
    } else {
      u[i] = std::isfinite(upper) ? std::log(upper - x[i]) : x[i];
    }
  }
}

}  // namespace divfit::transforms
