// A mixture Σ weights[k] components[k] of any distributions of one kind and dimension.
#pragma once

#include <vector>

#include "divfit/core/numbers.hpp"
#include "divfit/distributions/distribution.hpp"

namespace divfit {

class Mixture final : public Distribution {
 public:
  // The weights must sum to 1.
  Mixture(Numbers weights, std::vector<AnyDistribution> components);

  Index size() const { return weights_.size(); }
  const Vector& weights() const { return weights_; }
  const std::vector<AnyDistribution>& components() const { return components_; }

  std::string name() const override { return "mixture"; }
  std::string describe() const override;
  Kind kind() const override { return components_.front()->kind(); }
  Index dimension() const override { return components_.front()->dimension(); }
  Bounds bounds() const override;
  Vector mean() const override;
  Matrix covariance() const override;
  Vector variances() const override;
  void write_log_densities(const MatrixView& points, VectorOut out) const override;
  double cdf(double x) const override;
  Matrix draw(Index count, Random& random) const override;
  Matrix from_unit_cube(const MatrixView& uniforms) const override;
  Atoms atoms() const override;
  std::vector<double> landmarks(Index coordinate) const override;

 private:
  Vector weights_;
  std::vector<AnyDistribution> components_;
  Index nesting_ = 1;
};

struct WeightedPart {
  double weight;
  const Distribution* distribution;
};

// The components with weight, through any nesting; anything but a mixture is its own one part.
// They point into `distribution`.
std::vector<WeightedPart> parts_of(const Distribution& distribution);

}  // namespace divfit
