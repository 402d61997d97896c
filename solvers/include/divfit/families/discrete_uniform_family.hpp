// Uniform distributions on a run of integers.
#pragma once

#include <cstdint>

#include "divfit/families/family.hpp"

namespace divfit {

struct DiscreteUniformOptions {
  std::optional<std::int64_t> lower;
  std::optional<std::int64_t> upper;
};

class DiscreteUniformFamily final : public Family {
 public:
  DiscreteUniformFamily() = default;
  explicit DiscreteUniformFamily(DiscreteUniformOptions options);

  std::string name() const override;
  Kind kind() const override { return Kind::discrete; }
  AnyDistribution start(const Distribution& like) const override;
  Chart chart(const Distribution& anchor) const override;
  std::optional<AnyDistribution> closed_form(const Distribution& target) const override;
  std::vector<Knot> knots(const Distribution& member) const override;
  AnyDistribution with_knot(const Distribution& member, Index knot, double value) const override;

 private:
  AnyDistribution member_near(double lower, double upper) const;

  DiscreteUniformOptions options_;
};

}  // namespace divfit
