// Gamma(shape, rate): density rate^shape x^(shape − 1) exp(−rate x) / Γ(shape) on [0, ∞).
#pragma once

#include "divfit/distributions/univariate.hpp"

namespace divfit {

class Gamma final : public Univariate {
 public:
  Gamma(double shape, double rate);

  double shape() const { return shape_; }
  double rate() const { return rate_; }

  std::string name() const override { return "gamma"; }
  std::string describe() const override;
  Kind kind() const override { return Kind::continuous; }
  Interval support() const override { return {0, infinity}; }
  double expectation() const override { return shape_ / rate_; }
  double variance() const override { return shape_ / rate_ / rate_; }
  Estimate entropy() const override;
  void write_log_densities(const MatrixView& points, VectorOut out) const override;
  Matrix draw(Index count, Random& random) const override;

 private:
  double log_density_within(double x) const override;
  double cdf_within(double x) const override;
  double quantile_within(double probability) const override;

  double shape_;
  double rate_;
};

}  // namespace divfit
