#include "divfit/families/uniform_family.hpp"

#include <algorithm>
#include <cmath>

#include "divfit/distributions/uniform.hpp"
#include "lib/core/checks.hpp"
#include "solvers/families/members.hpp"

namespace divfit {

UniformFamily::UniformFamily(UniformOptions options) : options_(std::move(options)) {}

std::string UniformFamily::name() const {
  return spell_family("uniform",
                      {{"lower", options_.lower.describe()}, {"upper", options_.upper.describe()}});
}

AnyDistribution UniformFamily::member_near(const Bounds& box) const {
  Vector lower = options_.lower.applied_to(box.lower, "uniform: lower");
  Vector upper = options_.upper.applied_to(box.upper, "uniform: upper");
  for (Index j = 0; j < lower.size(); ++j) {
    if (lower[j] < upper[j]) continue;
    const double width = std::max(box.upper[j] - box.lower[j], least_sd(lower[j], 0));
    if (!options_.upper[j]) {
      upper[j] = lower[j] + width;
    } else if (!options_.lower[j]) {
      lower[j] = upper[j] - width;
    }
  }
  return Uniform::box(lower, upper);
}

AnyDistribution UniformFamily::start(const Distribution& like) const {
  if (dynamic_cast<const Uniform*>(&like)) return member_near(like.bounds());
  const auto [centre, sds] = spread_of(like);
  const Bounds box = like.bounds();
  const Vector reach = std::sqrt(3) * sds;
  return member_near({(centre - reach).cwiseMax(box.lower), (centre + reach).cwiseMin(box.upper)});
}

Chart UniformFamily::chart(const Distribution& anchor) const {
  const std::vector<Knot> faces = knots(anchor);
  return {std::ssize(faces), [faces, box = anchor.bounds()](const VectorView& step) {
            Bounds moved = box;
            for (const Knot& face : faces) {
              (face.is_upper ? moved.upper : moved.lower)[face.axis] +=
                  face.rate * step[face.coordinate];
            }
            // Inside the box, only the height changes. The solver adds what each face sweeps.
            Vector score(faces.size());
            for (const Knot& face : faces) {
              const double width = moved.upper[face.axis] - moved.lower[face.axis];
              score[face.coordinate] = (face.is_upper ? -face.rate : face.rate) / width;
            }
            return Member{Uniform::box(moved.lower, moved.upper),
                          [score](Index, const MatrixView&, const VectorView& weights,
                                  VectorOut gradient) { gradient += weights.sum() * score; }};
          }};
}

Index UniformFamily::parameter_count(const Distribution& member) const {
  return std::ssize(knots(member));
}

std::optional<AnyDistribution> UniformFamily::closed_form(const Distribution& target) const {
  const Bounds box = target.bounds();
  return (box.upper - box.lower).allFinite() ? member_near(box) : start(target);
}

std::vector<Knot> UniformFamily::knots(const Distribution& member) const {
  const auto& uniform = member_as<Uniform>(member);
  std::vector<Knot> faces;
  for (Index axis = 0; axis < member.dimension(); ++axis) {
    for (const bool is_upper : {false, true}) {
      if ((is_upper ? options_.upper : options_.lower)[axis]) continue;
      faces.push_back({.value = (is_upper ? uniform.upper() : uniform.lower())[axis],
                       .axis = axis,
                       .is_upper = is_upper,
                       .coordinate = std::ssize(faces),
                       .rate = (uniform.upper()[axis] - uniform.lower()[axis]) / 4});
    }
  }
  return faces;
}

AnyDistribution UniformFamily::with_knot(const Distribution& member, Index knot,
                                         double value) const {
  const Knot face = knots(member)[knot];
  Bounds box = member.bounds();
  (face.is_upper ? box.upper : box.lower)[face.axis] = value;
  return Uniform::box(box.lower, box.upper);
}

}  // namespace divfit
