// Mixtures whose components come from one family, or each from its own.
#pragma once

#include "divfit/families/family.hpp"
#include "divfit/families/held.hpp"

namespace divfit {

struct MixtureOptions {
  // The number of components. Without it, the fit chooses.
  std::optional<Index> k;
  Held weights;
};

class MixtureFamily final : public Family {
 public:
  explicit MixtureFamily(AnyFamily component, MixtureOptions options = {});
  static MixtureFamily of(std::vector<AnyFamily> components, Held weights = {});

  const MixtureOptions& options() const { return options_; }
  const Family& component(Index index = 0) const;
  // Whether one family serves every component.
  bool is_homogeneous() const { return components_.size() == 1; }
  MixtureFamily with_k(Index k) const;
  // The member whose components are near `likes`, with weights in proportion to `masses`.
  AnyDistribution assemble(const Vector& masses, const std::vector<AnyDistribution>& likes) const;

  std::string name() const override;
  Kind kind() const override { return component().kind(); }
  bool is_univariate() const override;
  AnyDistribution start(const Distribution& like) const override;
  Chart chart(const Distribution& anchor) const override;
  Index parameter_count(const Distribution& member) const override;
  std::vector<Knot> knots(const Distribution& member) const override;
  AnyDistribution with_knot(const Distribution& member, Index knot, double value) const override;

 private:
  std::vector<AnyFamily> components_;
  MixtureOptions options_;
};

}  // namespace divfit
