// Beta(α, β): density x^(α − 1) (1 − x)^(β − 1) / B(α, β) on [0, 1].
#pragma once

#include "divfit/distributions/univariate.hpp"

namespace divfit {

class Beta final : public Univariate {
 public:
  Beta(double alpha, double beta);

  double alpha() const { return alpha_; }
  double beta() const { return beta_; }

  std::string name() const override { return "beta"; }
  std::string describe() const override;
  Kind kind() const override { return Kind::continuous; }
  Interval support() const override { return {0, 1}; }
  double expectation() const override { return alpha_ / (alpha_ + beta_); }
  double variance() const override;
  Estimate entropy() const override;
  void write_log_densities(const MatrixView& points, VectorOut out) const override;
  Matrix draw(Index count, Random& random) const override;

 private:
  double log_density_within(double x) const override;
  double cdf_within(double x) const override;

  double alpha_;
  double beta_;
};

}  // namespace divfit
