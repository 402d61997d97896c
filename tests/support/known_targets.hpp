// Normalised densities with hand-written gradients, so that their log evidence is 0, and the gaps
// of their best Gaussians.
#pragma once

#include <cmath>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include "divfit/distributions/gaussian.hpp"
#include "divfit/distributions/log_densities.hpp"
#include "divfit/distributions/mixture.hpp"
#include "divfit/targets/posterior.hpp"

namespace divfit::known {

using LogDensity = Posterior::PointGradient;

// A posterior of one vector, "x".
inline Posterior posterior_of(Index dimension, LogDensity density) {
  return Posterior::with_gradient({reals("x", dimension)}, std::move(density),
                                  {.thread_safe = true});
}

inline Vector vector_of(std::initializer_list<double> values) {
  return Eigen::Map<const Vector>(values.begin(), std::ssize(values));
}

inline LogDensity independent_normals(const Vector& means, const Vector& sds) {
  const double constant = -sds.array().log().sum() - 0.5 * means.size() * log_two_pi;
  return [=](const VectorView& x, VectorOut gradient) {
    gradient = (means - x).array() / sds.array().square();
    return constant + 0.5 * gradient.dot(x - means);
  };
}

inline LogDensity mixture_of(const std::vector<double>& weights,
                             const std::vector<LogDensity>& parts) {
  return [=](const VectorView& x, VectorOut gradient) {
    Vector logs(parts.size());
    Matrix slopes(x.size(), parts.size());
    for (Index k = 0; k < logs.size(); ++k) {
      logs[k] = std::log(weights[k]) + parts[k](x, slopes.col(k));
    }
    const double largest = logs.maxCoeff();
    double total = 0;
    gradient.setZero();
    for (Index k = 0; k < logs.size(); ++k) {
      const double share = std::exp(logs[k] - largest);
      total += share;
      if (share > 0) gradient += share * slopes.col(k);
    }
    gradient /= total;
    return largest + std::log(total);
  };
}

inline LogDensity correlated_pair(double correlation) {
  const double rest = (1 - correlation) * (1 + correlation);
  return [=](const VectorView& x, VectorOut gradient) {
    const double residual = x[1] - correlation * x[0];
    gradient << correlation * residual / rest - x[0], -residual / rest;
    return -0.5 * (x[0] * x[0] + residual * residual / rest + std::log(rest)) - log_two_pi;
  };
}

inline double cauchy(const VectorView& x, VectorOut gradient) {
  gradient[0] = -2 * x[0] / (1 + x[0] * x[0]);
  return -std::log(std::numbers::pi * (1 + x[0] * x[0]));
}

// x ~ N(0, 1) and y ~ N(x², 0.5²); any further coordinates are standard normal.
inline double banana(const VectorView& x, VectorOut gradient) {
  const double residual = x[1] - x[0] * x[0];
  gradient = -x;
  gradient[0] += 8 * x[0] * residual;
  gradient[1] = -4 * residual;
  return -0.5 * (x.squaredNorm() - x[1] * x[1] + x.size() * log_two_pi) - 2 * residual * residual +
         std::log(2);
}

// v ~ N(0, 3²), and the other coordinates N(0, variance exp v).
inline double funnel(const VectorView& x, VectorOut gradient) {
  const double others = x.size() - 1;
  const double precision = std::exp(-x[0]);
  const double squares = precision * x.tail(x.size() - 1).squaredNorm();
  gradient = -precision * x;
  gradient[0] = -x[0] / 9 + 0.5 * (squares - others);
  return -x[0] * x[0] / 18 - std::log(3) - 0.5 * (squares + others * x[0] + x.size() * log_two_pi);
}

// A centred hierarchy: log τ ~ N(0, 1), μ ~ N(0, 2²), and the other coordinates N(μ, τ²).
inline double centred_hierarchy(const VectorView& x, VectorOut gradient) {
  const Index groups = x.size() - 2;
  const double precision = std::exp(-2 * x[0]);
  const Vector offsets = x.tail(groups).array() - x[1];
  const double squares = precision * offsets.squaredNorm();
  gradient << squares - groups - x[0], precision * offsets.sum() - x[1] / 4, -precision * offsets;
  return -0.5 * (x[0] * x[0] + x[1] * x[1] / 4 + squares + x.size() * log_two_pi) - std::log(2) -
         groups * x[0];
}

inline LogDensity two_modes(Index dimension) {
  const Vector ones = Vector::Ones(dimension);
  return mixture_of({0.6, 0.4},
                    {independent_normals(-4 * ones, ones), independent_normals(4 * ones, ones)});
}

// Logistic regression with a flat prior, on outcomes that the sign of the predictor separates.
inline double separated_logistic(const VectorView& x, VectorOut gradient) {
  double total = 0;
  gradient.setZero();
  for (const double predictor : {-2.0, -1.0, -0.5, 0.5, 1.0, 2.0}) {
    const double sign = predictor > 0 ? 1 : -1;
    const double margin = sign * (x[0] + x[1] * predictor);
    total += std::min(margin, 0.0) - std::log1p(std::exp(-std::abs(margin)));
    gradient += vector_of({1, predictor}) * sign / (1 + std::exp(margin));
  }
  return total;
}

struct Case {
  std::string name;
  Posterior posterior;
  AnyDistribution q;
  double gap;
};

inline Case banana_case(Index dimension) {
  // The variance s of x minimises s/2 − ½ log s − ½ + 4s².
  const double variance = (std::sqrt(65) - 1) / 32;
  Vector mean = Vector::Zero(dimension);
  Vector sds = Vector::Ones(dimension);
  mean[1] = variance;
  sds.head(2) << std::sqrt(variance), 0.5;
  return {"banana", posterior_of(dimension, banana), Gaussian::diagonal(mean, sds), 0.560659};
}

inline Case funnel_case(Index dimension) {
  const double shrinkage = 1 + 4.5 * (dimension - 1);
  Vector sds = Vector::Constant(dimension, std::exp(-0.25 * 9 / shrinkage));
  sds[0] = 3 / std::sqrt(shrinkage);
  return {"funnel", posterior_of(dimension, funnel),
          Gaussian::diagonal(Vector::Zero(dimension), sds), 0.5 * std::log(shrinkage)};
}

// Each with the best q of a family.
inline std::vector<Case> cases() {
  const Vector ones = Vector::Ones(10);
  const Gaussian heavier = Gaussian::diagonal(-4 * ones, ones);
  const Gaussian lighter = Gaussian::diagonal(4 * ones, ones);
  const LogDensity unequal_pair =
      mixture_of({0.6, 0.4}, {independent_normals(vector_of({-3}), vector_of({1})),
                              independent_normals(vector_of({3}), vector_of({0.7}))});
  return {{"correlated", posterior_of(2, correlated_pair(0.9)),
           Gaussian::diagonal(Vector::Zero(2), Vector::Constant(2, std::sqrt(0.19))), 0.830365603},
          {"cauchy", posterior_of(1, cauchy), Gaussian(0, 1.63398), 0.182758},
          banana_case(2),
          funnel_case(10),
          {"two_modes_1d", posterior_of(1, unequal_pair), Gaussian(-2.9976, 1.0044), 0.510208},
          {"two_modes_10d", posterior_of(10, two_modes(10)), heavier, -std::log(0.6)},
          {"two_modes_10d_mixture", posterior_of(10, two_modes(10)),
           Mixture(vector_of({0.6, 0.4}), {heavier, lighter}), 0}};
}

}  // namespace divfit::known
