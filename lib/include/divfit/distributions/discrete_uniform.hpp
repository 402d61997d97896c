// DiscreteUniform(lower, upper): equal mass on each integer from lower to upper, both included.
#pragma once

#include "divfit/distributions/univariate.hpp"

namespace divfit {

class DiscreteUniform final : public Univariate {
 public:
  DiscreteUniform(std::int64_t lower, std::int64_t upper);

  std::int64_t lower() const { return lower_; }
  std::int64_t upper() const { return upper_; }
  double count() const { return static_cast<double>(upper_ - lower_ + 1); }

  std::string name() const override { return "discrete-uniform"; }
  std::string describe() const override;
  Kind kind() const override { return Kind::discrete; }
  Interval support() const override;
  double expectation() const override { return 0.5 * (lower_ + upper_); }
  double variance() const override { return (count() * count() - 1) / 12; }
  Estimate entropy() const override;

 private:
  double log_density_within(double x) const override;
  double cdf_within(double x) const override;
  double quantile_within(double probability) const override;

  std::int64_t lower_;
  std::int64_t upper_;
};

}  // namespace divfit
