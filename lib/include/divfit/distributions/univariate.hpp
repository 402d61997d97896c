// A base for a distribution on the real line, which is then written in scalars. It checks the
// arguments, and handles points outside the support and the ends of the quantile function.
#pragma once

#include "divfit/distributions/distribution.hpp"

namespace divfit {

struct Interval {
  double lower = -infinity;
  double upper = infinity;
};

class Univariate : public Distribution {
 public:
  // If discrete, the mass lies on the integers of this interval.
  virtual Interval support() const = 0;
  // NaN where undefined, as for a Cauchy's mean.
  virtual double expectation() const = 0;
  virtual double variance() const = 0;

  Index dimension() const final { return 1; }
  Bounds bounds() const final;
  Vector mean() const final;
  Matrix covariance() const final;
  void write_log_densities(const MatrixView& points, VectorOut out) const override;
  double cdf(double x) const final;
  double quantile(double probability) const final;

 protected:
  // These see only points of the support, and probabilities strictly between 0 and 1.
  virtual double log_density_within(double x) const = 0;
  virtual double cdf_within(double x) const = 0;
  virtual double quantile_within(double probability) const;
};

}  // namespace divfit
