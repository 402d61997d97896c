// Binomial(n, p): mass C(n, x) pˣ (1 − p)ⁿ⁻ˣ on 0, …, n.
#pragma once

#include "divfit/distributions/univariate.hpp"

namespace divfit {

class Binomial final : public Univariate {
 public:
  Binomial(std::int64_t n, double p);

  std::int64_t n() const { return n_; }
  double p() const { return p_; }

  std::string name() const override { return "binomial"; }
  std::string describe() const override;
  Kind kind() const override { return Kind::discrete; }
  Interval support() const override;
  double expectation() const override { return n_ * p_; }
  double variance() const override { return n_ * p_ * (1 - p_); }
  Matrix draw(Index count, Random& random) const override;

 private:
  double log_density_within(double x) const override;
  double cdf_within(double x) const override;
  double quantile_within(double probability) const override;

  std::int64_t n_;
  double p_;
};

}  // namespace divfit
