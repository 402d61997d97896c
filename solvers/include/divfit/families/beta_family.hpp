// Beta distributions.
#pragma once

#include "divfit/families/parametric_family.hpp"

namespace divfit {

// A parameter that is given is held fixed.
struct BetaOptions {
  std::optional<double> alpha;
  std::optional<double> beta;
};

class BetaFamily final : public ParametricFamily {
 public:
  BetaFamily() : BetaFamily(BetaOptions{}) {}
  explicit BetaFamily(const BetaOptions& options);

  AnyDistribution member(const Vector& values) const override;
  Vector values_of(const Distribution& member) const override;
  Vector guess(const Distribution& like) const override;
  Matrix scores(const Vector& values, const VectorView& x) const override;
};

}  // namespace divfit
