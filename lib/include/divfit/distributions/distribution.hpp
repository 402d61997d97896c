// What every distribution offers. Each is an immutable value, cheap to copy and safe to share
// between threads. A new one overrides the pure virtual functions; the rest have general fallbacks.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include "divfit/core/any.hpp"
#include "divfit/core/arrays.hpp"
#include "divfit/core/estimate.hpp"
#include "divfit/core/random.hpp"

namespace divfit {

enum class Kind {
  discrete,    // masses on separate points
  continuous,  // a density
  sampled,     // draws from something unknown, with no density
};

// The smallest box that holds all the mass. Its sides may be infinite.
struct Bounds {
  Vector lower;
  Vector upper;
};

// Points, one in each row, with masses that sum to 1.
struct Atoms {
  Matrix points;
  Vector masses;
};

class Distribution {
 public:
  virtual ~Distribution() = default;

  // The family, such as "binomial".
  virtual std::string name() const = 0;
  // One line for people, such as "binomial(4, 0.5)".
  virtual std::string describe() const = 0;
  virtual Kind kind() const = 0;
  virtual Index dimension() const = 0;
  virtual Bounds bounds() const = 0;
  virtual Vector mean() const = 0;
  virtual Matrix covariance() const = 0;
  virtual Vector variances() const;
  virtual Estimate entropy() const;

  // The log density, or the log mass if discrete; −inf outside the support.
  double log_density(double x) const;
  // The same at each row, on several threads when there are many.
  Vector log_densities(const MatrixView& points) const;
  // The unchecked, single-threaded step behind both.
  virtual void write_log_densities(const MatrixView& points, VectorOut out) const = 0;

  // In one dimension: P(X ≤ x), and the least x whose CDF reaches `probability`.
  virtual double cdf(double x) const = 0;
  virtual double quantile(double probability) const;

  // One draw in each row.
  Matrix draws(Index count, std::uint64_t seed = 0) const;
  virtual Matrix draw(Index count, Random& random) const;
  // Carries rows that are uniform on (0, 1)^dimension to this distribution, for quasi-random rules.
  virtual Matrix from_unit_cube(const MatrixView& uniforms) const;

  // If not continuous: the points with mass, ascending in one dimension. The fallback lists the
  // integers within the bounds, less any tail whose masses underflow.
  virtual Atoms atoms() const;
  // If continuous: ascending values of one coordinate, between which the density is smooth and
  // varies moderately. They include every edge, and reach far into both tails.
  virtual std::vector<double> landmarks(Index coordinate) const;

 protected:
  Distribution() = default;
  Distribution(const Distribution&) = default;
  Distribution(Distribution&&) = default;
  Distribution& operator=(const Distribution&) = default;
  Distribution& operator=(Distribution&&) = default;
};

using AnyDistribution = Any<Distribution>;

std::ostream& operator<<(std::ostream& out, const Distribution& distribution);

}  // namespace divfit
