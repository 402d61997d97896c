// Poisson(rate): mass rateˣ exp(−rate) / x! on 0, 1, 2, ….
#pragma once

#include "divfit/distributions/univariate.hpp"

namespace divfit {

class Poisson final : public Univariate {
 public:
  explicit Poisson(double rate);

  double rate() const { return rate_; }

  std::string name() const override { return "poisson"; }
  std::string describe() const override;
  Kind kind() const override { return Kind::discrete; }
  Interval support() const override { return {0, rate_ > 0 ? infinity : 0}; }
  double expectation() const override { return rate_; }
  double variance() const override { return rate_; }
  Matrix draw(Index count, Random& random) const override;

 private:
  double log_density_within(double x) const override;
  double cdf_within(double x) const override;
  double quantile_within(double probability) const override;

  double rate_;
};

}  // namespace divfit
