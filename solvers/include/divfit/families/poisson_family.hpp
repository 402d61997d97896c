// Poisson distributions.
#pragma once

#include "divfit/families/parametric_family.hpp"

namespace divfit {

// A parameter that is given is held fixed.
struct PoissonOptions {
  std::optional<double> rate;
};

class PoissonFamily final : public ParametricFamily {
 public:
  PoissonFamily() : PoissonFamily(PoissonOptions{}) {}
  explicit PoissonFamily(const PoissonOptions& options);

  AnyDistribution member(const Vector& values) const override;
  Vector values_of(const Distribution& member) const override;
  Vector guess(const Distribution& like) const override;
  Matrix scores(const Vector& values, const VectorView& x) const override;
};

}  // namespace divfit
