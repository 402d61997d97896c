// StudentT(ν, location, scale): density ∝ (1 + z²/ν)^(−(ν + 1)/2), z = (x − location) / scale.
// One degree of freedom gives the Cauchy distribution.
#pragma once

#include "divfit/distributions/univariate.hpp"

namespace divfit {

class StudentT final : public Univariate {
 public:
  explicit StudentT(double degrees, double location = 0, double scale = 1);

  double degrees() const { return degrees_; }
  double location() const { return location_; }
  double scale() const { return scale_; }

  std::string name() const override { return "student-t"; }
  std::string describe() const override;
  Kind kind() const override { return Kind::continuous; }
  Interval support() const override { return {}; }
  double expectation() const override;
  double variance() const override;
  Estimate entropy() const override;
  void write_log_densities(const MatrixView& points, VectorOut out) const override;
  Matrix draw(Index count, Random& random) const override;

 private:
  double log_density_within(double x) const override;
  double cdf_within(double x) const override;
  double quantile_within(double probability) const override;

  double degrees_;
  double location_;
  double scale_;
};

}  // namespace divfit
