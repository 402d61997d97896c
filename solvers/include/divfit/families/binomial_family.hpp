// Binomial distributions, with n given or found.
#pragma once

#include "divfit/families/parametric_family.hpp"

namespace divfit {

// A parameter that is given is held fixed.
struct BinomialOptions {
  std::optional<Index> n;
  std::optional<double> p;
};

class BinomialFamily final : public ParametricFamily {
 public:
  BinomialFamily() : BinomialFamily(BinomialOptions{}) {}
  explicit BinomialFamily(const BinomialOptions& options);

  AnyDistribution member(const Vector& values) const override;
  Vector values_of(const Distribution& member) const override;
  Vector guess(const Distribution& like) const override;
  Matrix scores(const Vector& values, const VectorView& x) const override;
  std::vector<Knot> knots(const Distribution& member) const override;
  AnyDistribution with_knot(const Distribution& member, Index knot, double value) const override;
  std::optional<Limit> limit(const Distribution& member) const override;
};

}  // namespace divfit
