// Uniform distributions on an interval, or on a box in the target's dimension.
#pragma once

#include "divfit/families/family.hpp"
#include "divfit/families/held.hpp"

namespace divfit {

struct UniformOptions {
  Held lower;
  Held upper;
};

class UniformFamily final : public Family {
 public:
  UniformFamily() = default;
  explicit UniformFamily(UniformOptions options);

  std::string name() const override;
  Kind kind() const override { return Kind::continuous; }
  bool is_univariate() const override { return false; }
  AnyDistribution start(const Distribution& like) const override;
  Chart chart(const Distribution& anchor) const override;
  Index parameter_count(const Distribution& member) const override;
  std::optional<AnyDistribution> closed_form(const Distribution& target) const override;
  std::vector<Knot> knots(const Distribution& member) const override;
  AnyDistribution with_knot(const Distribution& member, Index knot, double value) const override;

 private:
  // The box with the held faces put in, widened where that leaves it empty.
  AnyDistribution member_near(const Bounds& box) const;

  UniformOptions options_;
};

}  // namespace divfit
