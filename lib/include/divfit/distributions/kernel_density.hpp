// Samples smoothed by a Gaussian kernel, which gives them the density that reverse KL, JS and
// Hellinger need. Smoothing adds the square of the bandwidth to each variance.
#pragma once

#include <memory>
#include <optional>

#include "divfit/distributions/samples.hpp"

namespace divfit {

class KernelDensity final : public Distribution {
 public:
  // The kernel's SD along every coordinate. Without it, Silverman's rule sets one for each.
  explicit KernelDensity(const Samples& samples, std::optional<double> bandwidth = std::nullopt);

  const Vector& bandwidths() const { return bandwidths_; }

  std::string name() const override { return "kernel-density"; }
  std::string describe() const override;
  Kind kind() const override { return Kind::continuous; }
  Index dimension() const override { return bandwidths_.size(); }
  Bounds bounds() const override;
  Vector mean() const override { return centres_.mean(); }
  Matrix covariance() const override;
  void write_log_densities(const MatrixView& points, VectorOut out) const override;
  double cdf(double x) const override;
  Matrix draw(Index count, Random& random) const override;
  Matrix from_unit_cube(const MatrixView& uniforms) const override;
  std::vector<double> landmarks(Index coordinate) const override;

 private:
  struct Sums;

  Vector bandwidths_;
  Samples centres_;
  std::shared_ptr<const Sums> sums_;
};

}  // namespace divfit
