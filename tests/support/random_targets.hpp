// Random normalised mixtures of Gaussian, skewed or heavy-tailed modes of unequal mass and width.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "divfit/core/random.hpp"
#include "tests/support/known_targets.hpp"

namespace divfit::known {

enum class Shape { gaussian, skewed, heavy_tailed };

// A density in z with its mode at 0 and a width of about 1.
inline LogDensity standard_shape(Shape shape, Index dimension, Random& random) {
  if (shape == Shape::gaussian) {
    return independent_normals(Vector::Zero(dimension), Vector::Ones(dimension));
  }
  if (shape == Shape::heavy_tailed) {
    const double degrees = 3 + 5 * random.uniform();
    const double power = 0.5 * (degrees + dimension);
    const double constant = std::lgamma(power) - std::lgamma(0.5 * degrees) -
                            0.5 * dimension * std::log(degrees * std::numbers::pi);
    return [=](const VectorView& z, VectorOut gradient) {
      gradient = -2 * power / (degrees + z.squaredNorm()) * z;
      return constant - power * std::log1p(z.squaredNorm() / degrees);
    };
  }
  // Up to five coordinates are the logarithm of a gamma variable of shape a, scaled by √a.
  const Index skewed = std::min<Index>(dimension, 5);
  const double a = 1 + 3 * random.uniform();
  const double root = std::sqrt(a);
  const double constant =
      skewed * ((a - 0.5) * std::log(a) - std::lgamma(a)) - 0.5 * (dimension - skewed) * log_two_pi;
  return [=](const VectorView& z, VectorOut gradient) {
    double total = constant - 0.5 * z.tail(dimension - skewed).squaredNorm();
    gradient = -z;
    for (Index j = 0; j < skewed; ++j) {
      const double grown = std::exp(z[j] / root);
      total += root * z[j] - a * grown;
      gradient[j] = root * (1 - grown);
    }
    return total;
  };
}

// x = centre + widths ∘ (z reflected in a random plane).
inline LogDensity placed(const LogDensity& shape, const Vector& centre, const Vector& widths,
                         Random& random) {
  const Vector normal = random.normals(centre.size(), 1).normalized();
  const double log_volume = widths.array().log().sum();
  return [=](const VectorView& x, VectorOut gradient) {
    Vector z = (x - centre).cwiseQuotient(widths);
    z -= 2 * normal.dot(z) * normal;
    const double value = shape(z, gradient);
    gradient = (gradient - 2 * normal.dot(gradient) * normal).cwiseQuotient(widths);
    return value - log_volume;
  };
}

struct RandomTarget {
  Posterior posterior;
  std::vector<Vector> centres;
  std::vector<Vector> widths;
  std::vector<double> masses;
};

// Two to five modes, whose masses differ by up to 5 times. Their widths differ by up to 2 times,
// and by as much again between coordinates. Each lies `separation` from another, in units of the
// widest width, and no nearer to any.
inline RandomTarget random_target(Index dimension, double separation, Shape shape, Random& random) {
  const Index count = 2 + random.below(4);
  std::vector<Vector> centres{random.normals(dimension, 1)};
  while (std::ssize(centres) < count) {
    const Vector next = centres[random.below(std::ssize(centres))] +
                        separation * random.normals(dimension, 1).normalized();
    const auto is_clear = [&](const Vector& other) {
      return (next - other).norm() > 0.999 * separation;
    };
    if (std::ranges::all_of(centres, is_clear)) centres.push_back(next);
  }
  std::vector<Vector> widths;
  std::vector<double> masses;
  std::vector<LogDensity> parts;
  double total = 0;
  for (const Vector& centre : centres) {
    const double level = random.uniform();
    widths.emplace_back((-std::log(2) * (level + random.uniforms(dimension, 1).array())).exp());
    total += masses.emplace_back(1 + 4 * random.uniform());
    const LogDensity standard = standard_shape(shape, dimension, random);
    parts.push_back(placed(standard, centre, widths.back(), random));
  }
  for (double& mass : masses) mass /= total;
  return {posterior_of(dimension, mixture_of(masses, parts)), centres, widths, masses};
}

}  // namespace divfit::known
