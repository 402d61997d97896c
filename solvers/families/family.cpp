#include "divfit/families/family.hpp"

#include "lib/core/checks.hpp"

namespace divfit {

Index Family::parameter_count(const Distribution& member) const {
  return chart(member).size + std::ssize(knots(member));
}

std::optional<AnyDistribution> Family::closed_form(const Distribution& /*target*/) const {
  return std::nullopt;
}

std::vector<Knot> Family::knots(const Distribution& /*member*/) const { return {}; }

AnyDistribution Family::with_knot(const Distribution& /*member*/, Index knot,
                                  double /*value*/) const {
  reject("{}: there is no knot {}", name(), knot);
}

std::optional<Limit> Family::limit(const Distribution& /*member*/) const { return std::nullopt; }

}  // namespace divfit
