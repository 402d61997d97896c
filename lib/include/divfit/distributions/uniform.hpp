// Uniform on an interval or a box: density 1 / volume from lower to upper, edges included.
#pragma once

#include "divfit/distributions/distribution.hpp"

namespace divfit {

class Uniform final : public Distribution {
 public:
  Uniform(double lower, double upper);
  static Uniform box(Vector lower, Vector upper);

  const Vector& lower() const { return box_.lower; }
  const Vector& upper() const { return box_.upper; }

  std::string name() const override { return "uniform"; }
  std::string describe() const override;
  Kind kind() const override { return Kind::continuous; }
  Index dimension() const override { return lower().size(); }
  Bounds bounds() const override { return box_; }
  Vector mean() const override { return lower() + 0.5 * (upper() - lower()); }
  Matrix covariance() const override { return variances().asDiagonal(); }
  Vector variances() const override { return (upper() - lower()).cwiseAbs2() / 12; }
  Estimate entropy() const override { return {log_volume_, 0, "closed form"}; }
  void write_log_densities(const MatrixView& points, VectorOut out) const override;
  double cdf(double x) const override;
  double quantile(double probability) const override;
  Matrix from_unit_cube(const MatrixView& uniforms) const override;
  std::vector<double> landmarks(Index coordinate) const override;

 private:
  explicit Uniform(Bounds box);

  Bounds box_;
  double log_volume_ = 0;
};

}  // namespace divfit
