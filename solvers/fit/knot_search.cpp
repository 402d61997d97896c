// The direct search along one knot: steps double while they gain, and shrink when they do not.
#include <algorithm>
#include <cmath>

#include "divfit/distributions/mixture.hpp"
#include "solvers/fit/descent.hpp"

namespace divfit {

const std::vector<double>& Descent::target_edges(Index axis) {
  if (edges_.empty()) {
    edges_.resize(problem_.target.dimension());
    for (const auto [weight, part] : parts_of(problem_.target)) {
      const Bounds box = part->bounds();
      for (Index j = 0; j < box.lower.size(); ++j)
        edges_[j].insert(edges_[j].end(), {box.lower[j], box.upper[j]});
    }
    for (std::vector<double>& edges : edges_) std::ranges::sort(edges);
  }
  return edges_[axis];
}

bool Descent::try_knot(Solution& best, Index index, const Knot& knot, double value,
                       double least_gain) {
  if (!std::isfinite(value) || value > knot.maximum || problem_.budget.exhausted()) return false;
  std::optional<AnyDistribution> moved;
  try {
    moved = problem_.family.with_knot(best.member, index, value);
  } catch (const std::invalid_argument&) {
    return false;
  }
  if (problem_.floor.clearance(*moved) < 1) return false;
  // An integer is too coarse a step to judge before the smooth parameters have followed it.
  Solution trial = knot.is_integer ? smooth_descent(*moved) : score(*moved);
  if (trial.cost >= best.cost - least_gain) return false;
  best = std::move(trial);
  problem_.budget.record_iteration(best.cost);
  return true;
}

bool Descent::search_knot(Solution& best, Index index) {
  const Knot knot = problem_.family.knots(best.member)[index];
  double value = knot.value;
  // An end that has left the target behind can gain a little for ever, by thinning the member out.
  const auto strays = [&](double to) {
    if (!knot.is_integer || knot.maximum < infinity) return false;
    if (!bulk_) bulk_.emplace(problem_.target.quantile(1e-9), problem_.target.quantile(1 - 1e-9));
    const auto [low, high] = *bulk_;
    const double centre = std::midpoint(low, high);
    return std::abs(to - centre) > std::max(3 * (high - low) + 10, std::abs(value - centre));
  };
  const auto accept = [&](double to, double least_gain) {
    if (to == value || strays(to) || !try_knot(best, index, knot, to, least_gain)) return false;
    value = to;
    return true;
  };

  // The nearest edge of the target on each side. Lying exactly on one is worth a rounding error.
  const std::vector<double>& edges = target_edges(knot.axis);
  const auto above = std::ranges::lower_bound(edges, value);
  const bool is_on_edge = above != edges.end() && *above == value;
  for (auto edge = above - (above != edges.begin());
       !is_on_edge && edge != edges.end() && edge <= above; ++edge) {
    if (knot.is_integer) {
      if (accept(std::round(*edge), tolerance())) break;
      continue;
    }
    // From very near, the other parameters may have to follow before it pays.
    const double distance = std::abs(*edge - value) / knot.rate;
    if (accept(*edge, -tolerance() - (distance < 1e-3 ? distance : 0))) break;
  }

  // A face has a slope for L-BFGS to follow, unless it is on an edge or must cover the target.
  const bool must_cover = problem_.must_cover();
  if (!knot.is_integer && !must_cover && !std::ranges::binary_search(edges, value))
    return value != knot.value;

  const double least_step =
      knot.is_integer ? 1 : knot.rate * (effort_ == Effort::fine ? 1e-4 : 0.05);
  double direction = 1;
  bool is_growing = true;
  for (double step = knot.is_integer ? 1
                     : must_cover    ? knot.rate / 2
                                     : 4 * least_step;
       step >= least_step && !is_perfect(best);) {
    bool gained = accept(value + direction * step, tolerance());
    if (!gained) {
      direction = -direction;
      gained = accept(value + direction * step, tolerance());
    }
    if (gained) {
      if (is_growing) step *= 2;
    } else {
      step /= knot.is_integer ? 2 : 4;
      is_growing = false;
    }
  }
  return value != knot.value;
}

// Two integers can gain together where neither can alone, so each takes a step uphill in turn.
bool Descent::search_knot_pair(Solution& best) {
  for (const Index index : {0, 1}) {
    const Knot knot = problem_.family.knots(best.member)[index];
    for (const double step : {-1, 1}) {
      Solution trial{best.member};
      if (!try_knot(trial, index, knot, knot.value + step, 0)) continue;
      search_knot(trial, 1 - index);
      if (trial.cost >= best.cost - tolerance()) continue;
      best = std::move(trial);
      return true;
    }
  }
  return false;
}

}  // namespace divfit
