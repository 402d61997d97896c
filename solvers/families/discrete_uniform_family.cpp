#include "divfit/families/discrete_uniform_family.hpp"

#include <algorithm>
#include <cmath>

#include "divfit/distributions/discrete_uniform.hpp"
#include "lib/core/checks.hpp"
#include "solvers/families/members.hpp"

namespace divfit {

DiscreteUniformFamily::DiscreteUniformFamily(DiscreteUniformOptions options) : options_(options) {
  if (options.lower && options.upper && *options.lower > *options.upper) {
    reject("discrete-uniform: lower is {}, but must not exceed upper, {}", *options.lower,
           *options.upper);
  }
}

std::string DiscreteUniformFamily::name() const {
  const auto text = [](const auto& end) { return end ? std::to_string(*end) : ""; };
  return spell_family("discrete-uniform",
                      {{"lower", text(options_.lower)}, {"upper", text(options_.upper)}});
}

AnyDistribution DiscreteUniformFamily::member_near(double lower, double upper) const {
  const auto nearest = [](double x) { return std::llround(std::clamp(x, -0x1p53, 0x1p53)); };
  const std::int64_t last = options_.upper.value_or(nearest(upper));
  const std::int64_t first = options_.lower.value_or(std::min<std::int64_t>(nearest(lower), last));
  return DiscreteUniform(first, std::max(first, last));
}

AnyDistribution DiscreteUniformFamily::start(const Distribution& like) const {
  const double mean = like.mean()[0];
  const double reach = (std::sqrt(12 * like.variances()[0] + 1) - 1) / 2;
  const Bounds box = like.bounds();
  return member_near(std::max(mean - reach, box.lower[0]), std::min(mean + reach, box.upper[0]));
}

Chart DiscreteUniformFamily::chart(const Distribution& anchor) const {
  return {0, [member = member_as<DiscreteUniform>(anchor)](const VectorView&) {
            return Member{member,
                          [](Index, const MatrixView&, const VectorView&, const VectorOut&) {}};
          }};
}

std::optional<AnyDistribution> DiscreteUniformFamily::closed_form(
    const Distribution& target) const {
  const Bounds box = target.bounds();
  if (!std::isfinite(box.upper[0] - box.lower[0])) return start(target);
  return member_near(box.lower[0], box.upper[0]);
}

std::vector<Knot> DiscreteUniformFamily::knots(const Distribution& member) const {
  const auto [lower, upper] = member_as<DiscreteUniform>(member).support();
  std::vector<Knot> ends;
  if (!options_.lower) ends.push_back({.value = lower, .is_integer = true});
  if (!options_.upper) ends.push_back({.value = upper, .is_integer = true, .is_upper = true});
  return ends;
}

AnyDistribution DiscreteUniformFamily::with_knot(const Distribution& member, Index knot,
                                                 double value) const {
  const auto& uniform = member_as<DiscreteUniform>(member);
  return knots(member)[knot].is_upper ? DiscreteUniform(uniform.lower(), std::llround(value))
                                      : DiscreteUniform(std::llround(value), uniform.upper());
}

}  // namespace divfit
