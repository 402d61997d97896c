#include "divfit/families/mixture_family.hpp"

#include <algorithm>
#include <cmath>

#include "divfit/core/limits.hpp"
#include "divfit/distributions/mixture.hpp"
#include "lib/core/checks.hpp"
#include "solvers/families/members.hpp"
#include "solvers/families/simplex.hpp"

namespace divfit {
namespace {

void check_component_family(const Family& component) {
  if (dynamic_cast<const MixtureFamily*>(&component)) {
    reject("mixture: a component is itself a mixture; list its components instead");
  }
}

}  // namespace

MixtureFamily::MixtureFamily(AnyFamily component, MixtureOptions options)
    : components_{std::move(component)}, options_(std::move(options)) {
  check_component_family(components_.front());
  const Index listed = options_.weights.listed();
  if (!options_.k && listed > 1) options_.k = listed;
  if (!options_.k && options_.weights.any())
    reject("mixture: weights are held, so k must be given");
  if (!options_.k) return;
  require_count("mixture: k", *options_.k, 1, limits::components);
  hold_in_simplex(Vector::Ones(*options_.k), options_.weights, "mixture: weights");
}

MixtureFamily MixtureFamily::of(std::vector<AnyFamily> components, Held weights) {
  require_count("mixture: the number of components", std::ssize(components), 1, limits::components);
  MixtureFamily family(components.front(), {std::ssize(components), std::move(weights)});
  for (const AnyFamily& component : components) {
    check_component_family(component);
    if (component->kind() == family.kind()) continue;
    reject("mixture: {} and {} are not both discrete or both continuous", family.component().name(),
           component->name());
  }
  family.components_ = std::move(components);
  return family;
}

const Family& MixtureFamily::component(Index index) const {
  return components_.at(is_homogeneous() ? 0 : index);
}

MixtureFamily MixtureFamily::with_k(Index k) const {
  return MixtureFamily(components_.front(), {.k = k});
}

std::string MixtureFamily::name() const {
  std::string text;
  for (const AnyFamily& family : components_) text += (text.empty() ? "" : ",") + family->name();
  if (is_homogeneous() && options_.k) text += fmt::format(",k={}", *options_.k);
  if (options_.weights.any()) text += ",weights=" + options_.weights.describe();
  return "mixture(" + text + ")";
}

bool MixtureFamily::is_univariate() const {
  return std::ranges::any_of(components_,
                             [](const AnyFamily& family) { return family->is_univariate(); });
}

AnyDistribution MixtureFamily::assemble(const Vector& masses,
                                        const std::vector<AnyDistribution>& likes) const {
  std::vector<AnyDistribution> members;
  members.reserve(likes.size());
  for (Index k = 0; k < std::ssize(likes); ++k) members.push_back(component(k).start(likes[k]));
  return Mixture(hold_in_simplex(masses, options_.weights, "mixture: weights"), std::move(members));
}

AnyDistribution MixtureFamily::start(const Distribution& like) const {
  const auto* mixture = dynamic_cast<const Mixture*>(&like);
  if (!mixture || mixture->size() != options_.k.value_or(mixture->size())) {
    reject("options: start is {}, but must be a mixture with the components of {}", like.describe(),
           name());
  }
  return assemble(mixture->weights(), mixture->components());
}

Chart MixtureFamily::chart(const Distribution& anchor) const {
  // The components' coordinates come first, in order, then those of the weights.
  struct Layout {
    Simplex simplex;
    std::vector<Chart> charts;
    std::vector<Index> offsets = {0};
    // A light component sways the objective less, so its steps are longer.
    Vector gains;
  };
  const auto& mixture = member_as<Mixture>(anchor);
  const auto layout = std::make_shared<Layout>(Layout{{mixture.weights(), options_.weights}});
  layout->gains = mixture.weights().unaryExpr(&step_gain);
  for (Index k = 0; k < mixture.size(); ++k) {
    layout->charts.push_back(component(k).chart(mixture.components()[k]));
    layout->offsets.push_back(layout->offsets.back() + layout->charts.back().size);
  }
  const auto at = [layout](const VectorView& step) {
    const Vector weights = layout->simplex.at(step.tail(layout->simplex.size()));
    std::vector<Member> members;
    std::vector<AnyDistribution> distributions;
    for (Index k = 0; k < weights.size(); ++k) {
      const Chart& own = layout->charts[k];
      members.push_back(own.at(layout->gains[k] * step.segment(layout->offsets[k], own.size)));
      distributions.push_back(members.back().distribution);
    }
    return Member{
        Mixture(weights, std::move(distributions)),
        [layout, weights, parts = std::move(members)](Index k, const MatrixView& points,
                                                      const VectorView& pulls, VectorOut gradient) {
          Vector own = Vector::Zero(layout->charts[k].size);
          parts[k].add_score(0, points, pulls, own);
          gradient.segment(layout->offsets[k], own.size()) += layout->gains[k] * own;
          gradient.tail(layout->simplex.size()) +=
              layout->simplex.score(weights, pulls.sum() * Vector::Unit(weights.size(), k));
        }};
  };
  return {layout->offsets.back() + layout->simplex.size(), at};
}

Index MixtureFamily::parameter_count(const Distribution& member) const {
  const auto& mixture = member_as<Mixture>(member);
  Index count = std::max<Index>(0, mixture.size() - options_.weights.count(mixture.size()) - 1);
  for (Index k = 0; k < mixture.size(); ++k)
    count += component(k).parameter_count(mixture.components()[k]);
  return count;
}

std::vector<Knot> MixtureFamily::knots(const Distribution& member) const {
  const auto& mixture = member_as<Mixture>(member);
  std::vector<Knot> all;
  for (Index k = 0; k < mixture.size(); ++k) {
    for (Knot knot : component(k).knots(mixture.components()[k])) {
      knot.part = k;
      knot.rate *= step_gain(mixture.weights()[k]);
      all.push_back(knot);
    }
  }
  Index offset = 0;
  for (Index k = 0; k < mixture.size() && !std::ranges::all_of(all, &Knot::is_integer); ++k) {
    for (Knot& knot : all) knot.coordinate += knot.part == k ? offset : 0;
    offset += component(k).chart(mixture.components()[k]).size;
  }
  return all;
}

AnyDistribution MixtureFamily::with_knot(const Distribution& member, Index knot,
                                         double value) const {
  const auto& mixture = member_as<Mixture>(member);
  std::vector<AnyDistribution> members = mixture.components();
  for (Index k = 0; knot >= 0; ++k) {
    const Index own = std::ssize(component(k).knots(members.at(k)));
    if (knot < own) members[k] = component(k).with_knot(members[k], knot, value);
    knot -= own;
  }
  return Mixture(mixture.weights(), std::move(members));
}

}  // namespace divfit
