// Gamma distributions, by shape and rate.
#pragma once

#include "divfit/families/parametric_family.hpp"

namespace divfit {

// A parameter that is given is held fixed.
struct GammaOptions {
  std::optional<double> shape;
  std::optional<double> rate;
};

class GammaFamily final : public ParametricFamily {
 public:
  GammaFamily() : GammaFamily(GammaOptions{}) {}
  explicit GammaFamily(const GammaOptions& options);

  AnyDistribution member(const Vector& values) const override;
  Vector values_of(const Distribution& member) const override;
  Vector guess(const Distribution& like) const override;
  Matrix scores(const Vector& values, const VectorView& x) const override;
};

}  // namespace divfit
