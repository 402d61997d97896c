#include <algorithm>

#include "divfit/distributions/mixture.hpp"
#include "divfit/divergences/kl.hpp"
#include "divfit/families/uniform_family.hpp"
#include "lib/numerics/ranking.hpp"
#include "solvers/mixtures/likelihood_search.hpp"
#include "solvers/objectives/sketch.hpp"
#include "solvers/starts/clusters.hpp"
#include "solvers/starts/starts.hpp"

namespace divfit {
namespace {

// A table's component needs every value, and a box every row that it is to hold.
Index rows_to_split(const Distribution& target, const MixtureFamily& family) {
  const bool is_boxes = dynamic_cast<const UniformFamily*>(&family.component()) != nullptr;
  const bool needs_all = family.kind() == Kind::discrete || is_boxes;
  return needs_all && target.kind() != Kind::continuous ? Index{1} << 18 : 1024;
}

// The k heaviest. If that is all of them, their own order may say which family each suits.
std::vector<Index> heaviest(const Vector& masses, Index k, bool keeps_order) {
  std::vector<Index> order = largest_first(masses);
  if (keeps_order && masses.size() == k) std::ranges::sort(order);
  order.resize(k);
  return order;
}

// Builds members from splits of one sketch of the target, leaving out repeats.
class SplitStarts {
 public:
  SplitStarts(const Problem& problem, const MixtureFamily& family,
              std::vector<AnyDistribution>& starts)
      : problem_(problem),
        family_(family),
        starts_(starts),
        points_(sketch(problem.target, rows_to_split(problem.target, family), problem.seed)),
        metric_(standardised(points_)) {}

  const Samples& points() const { return points_; }
  const Matrix& metric() const { return metric_; }

  // Takes the k heaviest columns.
  void add(const Matrix& split) {
    const Index k = *family_.options().k;
    const Vector totals = split.colwise().sum();
    const std::vector<Index> order = heaviest(totals, k, !family_.is_homogeneous());
    const Vector masses = totals(order);
    if (std::ranges::any_of(seen_,
                            [&](const Vector& earlier) { return earlier.isApprox(masses, 1e-3); }))
      return;
    seen_.push_back(masses);

    // A discrete component keeps a little of every value, or it could never gain that value.
    const double leak = family_.kind() == Kind::discrete ? 0.01 : 0;
    std::vector<AnyDistribution> likes;
    likes.reserve(k);
    for (const Index c : order) {
      likes.emplace_back(
          totals[c] > 0
              ? Samples(points_.points(), split.col(c) + leak * totals[c] * points_.weights())
              : points_);
    }
    add(masses.cwiseMax(1e-3), likes);
  }

  void add(const Vector& masses, const std::vector<AnyDistribution>& likes) {
    starts_.push_back(family_.assemble(masses, likes));
    // Where all the target's mass must be covered, bounded components start from their clusters'
    // whole extents, with or without one that spans the target.
    if (!problem_.must_cover() || family_.knots(starts_.back()).empty()) return;
    const Mixture matched = starts_.back().as<Mixture>();
    std::vector<AnyDistribution> covering = matched.components();
    for (Index c = 0; c < matched.size(); ++c) {
      covering[c] = family_.component(c).closed_form(likes[c]).value_or(covering[c]);
    }
    starts_.emplace_back(Mixture(matched.weights(), covering));
    covering[0] = family_.component(0)
                      .closed_form(problem_.target)
                      .value_or(family_.component(0).start(problem_.target));
    starts_.emplace_back(Mixture(matched.weights(), covering));
  }

 private:
  const Problem& problem_;
  const MixtureFamily& family_;
  std::vector<AnyDistribution>& starts_;
  Samples points_;
  Matrix metric_;
  std::vector<Vector> seen_;
};

}  // namespace

std::vector<AnyDistribution> mixture_starts(const Problem& problem, const MixtureFamily& family) {
  const Index k = *family.options().k;
  const bool is_likelihood = dynamic_cast<const ForwardKl*>(&problem.divergence) != nullptr;
  std::vector<AnyDistribution> starts;
  if (is_likelihood && problem.target.kind() == Kind::sampled && suits_em(family)) {
    return likelihood_search(problem, family);
  }

  SplitStarts splits(problem, family, starts);
  if (const auto* mixture = dynamic_cast<const Mixture*>(&problem.target);
      mixture && mixture->size() >= k && mixture->kind() == family.kind() &&
      family.kind() == Kind::continuous) {
    const std::vector<Index> order = heaviest(mixture->weights(), k, true);
    std::vector<AnyDistribution> likes;
    likes.reserve(k);
    for (const Index c : order) likes.push_back(mixture->components()[c]);
    splits.add(mixture->weights()(order).cwiseMax(1e-3), likes);
  }
  if (suits_em(family))
    std::ranges::move(likelihood_search(problem, family), std::back_inserter(starts));

  Random random(problem.seed, 1);
  const Vector& weights = splits.points().weights();
  for (Index attempt = 0; attempt < std::min<Index>(4 + 2 * k, 16); ++attempt) {
    // With spare clusters, components start on some modes and ignore the others.
    const Index spare = attempt % 2 == 1 ? 1 + attempt / 4 : 0;
    splits.add(cluster_weights(splits.metric(), weights, k + spare, random));
  }
  const Matrix shells = shell_weights(splits.metric(), weights, k);
  splits.add(shells);
  if (!family.is_homogeneous()) splits.add(shells.rowwise().reverse());
  return starts;
}

}  // namespace divfit
