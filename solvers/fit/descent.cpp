#include "solvers/fit/descent.hpp"

#include <algorithm>
#include <cmath>

#include "divfit/divergences/f_divergence.hpp"
#include "solvers/minimiser/kinks.hpp"

namespace divfit {

bool Problem::must_cover() const {
  const auto* f = dynamic_cast<const FDivergence*>(&divergence);
  return f && f->cost_where_q_is_zero() == infinity;
}

Descent::Descent(const Problem& problem, const Distribution& example, Effort effort)
    : problem_(problem),
      effort_(effort),
      objective_(
          make_objective(problem.target, problem.divergence, example, effort, problem.seed)) {}

double Descent::tolerance() const {
  const double rough = problem_.target.dimension() > 4 ? 1e-5 : 1e-7;
  return std::max(objective_->traits().tolerance, effort_ == Effort::fine ? 0 : rough);
}

bool Descent::is_perfect(const Solution& solution) const {
  return objective_->traits().reaches_zero &&
         solution.cost < (effort_ == Effort::fine ? 1e-15 : 1e-12);
}

std::vector<Knot> Descent::faces_of(const Distribution& member) const {
  std::vector<Knot> faces = problem_.family.knots(member);
  std::erase_if(faces, [](const Knot& knot) { return knot.is_integer; });
  return faces;
}

Solution Descent::score(const AnyDistribution& member) {
  problem_.budget.count_evaluations(1);
  objective_->recentre(member, faces_of(member));
  Vector no_gradient;
  const double cost = objective_->evaluate({member, nullptr}, no_gradient);
  return {member, std::isfinite(cost) ? cost : infinity, true};
}

Solution Descent::smooth_descent(AnyDistribution member) {
  const int most_rounds = effort_ == Effort::fine ? 60 : 6;
  Solution result{member};
  double last_gain = infinity;
  for (int round = 0; round < most_rounds; ++round) {
    const std::vector<Knot> faces = faces_of(member);
    Chart chart;
    try {
      chart = problem_.family.chart(member);
      if (chart.size == 0) return score(member);
      objective_->recentre(member, faces);
    } catch (const std::invalid_argument&) {
      // The fit has run to where doubles no longer resolve it.
      if (round == 0) throw;
      return result;
    }
    // A face on one of the target's own edges sits at a kink or a wall; the search may free it.
    std::vector<Index> pinned;
    for (const Knot& face : faces) {
      if (std::ranges::binary_search(target_edges(face.axis), face.value))
        pinned.push_back(face.coordinate);
    }

    const double least_clearance = std::min(1.0, problem_.floor.clearance(member)) * (1 - 1e-9);
    std::optional<double> first_cost;
    const CostFunction cost = [&](const VectorView& step, VectorOut gradient) {
      problem_.budget.count_evaluations(1);
      gradient.setZero();
      double value = infinity;
      try {
        const Member moved = chart.at(step);
        if (problem_.floor.clearance(moved.distribution) >= least_clearance) {
          value = objective_->evaluate(moved, gradient);
        }
      } catch (const std::invalid_argument&) {
        // A long step can leave the family; at the anchor itself, the fault is real.
        if (!first_cost) throw;
      }
      for (const Index coordinate : pinned) gradient[coordinate] = 0;
      if (!first_cost) first_cost = value;
      return value;
    };
    MinimiseOptions settings{.max_iterations = round == 0 ? 20 : 50 + 10 * round,
                             .cost_tolerance = tolerance(),
                             .gradient_tolerance = 0.1 * std::sqrt(tolerance()),
                             .on_iteration = [&](double value) {
                               return problem_.budget.record_iteration(value) &&
                                      !objective_->has_drifted();
                             }};
    Minimum minimum = minimise(cost, Vector::Zero(chart.size), settings);
    const bool is_on_crease = objective_->traits().has_kinks &&
                              minimum.outcome != Outcome::stopped && minimum.gradient.norm() > 1e-3;
    // An f-divergence's creases at faces lie on the target's edges, where the knot search goes.
    const bool is_left_to_knots =
        !faces.empty() && dynamic_cast<const FDivergence*>(&problem_.divergence) != nullptr;
    if (is_on_crease && !is_left_to_knots && problem_.target.dimension() == 1 && chart.size > 1 &&
        chart.size <= 100) {
      settings.max_iterations = 50 * static_cast<int>(chart.size);
      minimum = follow_kinks(cost, std::move(minimum), settings);
    }
    if (minimum.outcome == Outcome::infeasible_start) return round == 0 ? score(member) : result;

    const double gain = *first_cost - minimum.cost;
    if (gain > 0) member = chart.at(minimum.point).distribution;
    result = {member, minimum.cost};
    if (problem_.budget.exhausted()) break;
    if (minimum.outcome == Outcome::converged || minimum.outcome == Outcome::stalled) {
      // Nodes that follow the fit disturb the cost a little, so gains end by no longer shrinking.
      const bool is_confirmed =
          gain <= 1e3 * tolerance() || (gain < 1e-3 && gain > 0.7 * last_gain);
      const bool needs_confirming =
          objective_->follows_anchor() || minimum.outcome == Outcome::stalled;
      if (is_confirmed || !needs_confirming) {
        result.is_settled = minimum.outcome == Outcome::converged ||
                            objective_->traits().has_kinks || minimum.gradient.norm() < 1e-2;
        break;
      }
    }
    last_gain = gain;
  }
  return result;
}

Solution Descent::from(const AnyDistribution& start) {
  Solution best = smooth_descent(start);
  const std::vector<Knot> knots = problem_.family.knots(start);
  const bool has_faces = !std::ranges::all_of(knots, &Knot::is_integer);
  const int most_sweeps = effort_ == Effort::fine ? 30 : 2;
  for (int sweep = 0; sweep < most_sweeps && !knots.empty(); ++sweep) {
    const double before = best.cost;
    bool moved = false;
    for (Index index = 0; index < std::ssize(knots) && !is_perfect(best); ++index) {
      moved |= search_knot(best, index);
    }
    if (!moved && !has_faces && knots.size() == 2 && !is_perfect(best))
      moved = search_knot_pair(best);
    if (moved && has_faces) best = smooth_descent(best.member);
    if (!moved || before - best.cost < 1e-9 || (knots.size() == 1 && !has_faces)) break;
  }
  return best;
}

}  // namespace divfit
