#include "solvers/fit/search.hpp"

#include <algorithm>
#include <cmath>

#include "divfit/distributions/kernel_density.hpp"
#include "divfit/distributions/mixture.hpp"
#include "divfit/divergences/kl.hpp"
#include "lib/core/checks.hpp"
#include "solvers/families/members.hpp"
#include "solvers/mixtures/likelihood_search.hpp"
#include "solvers/starts/starts.hpp"

namespace divfit {
namespace {

// A collapsed member can reach any likelihood, so one that is whole ranks first.
void rank_solutions(std::vector<Solution>& solutions, const SpreadFloor& floor) {
  std::ranges::stable_sort(solutions, {}, [&](const Solution& solution) {
    return std::tuple(solution.cost == infinity, floor.holds(solution.member), solution.cost);
  });
}

// Whether each part of `a` has one in `b` of about its place and size.
bool is_near(const Distribution& a, const Distribution& b) {
  return std::ranges::all_of(parts_of(a), [&](const WeightedPart& own) {
    const Spread spread = spread_of(*own.distribution);
    return std::ranges::any_of(parts_of(b), [&](const WeightedPart& part) {
      const Spread other = spread_of(*part.distribution);
      const Vector gaps =
          (other.centre - spread.centre).cwiseAbs().cwiseMax((other.sds - spread.sds).cwiseAbs());
      return (gaps.array() < 0.25 * spread.sds.array()).all();
    });
  });
}

// Rough optima that a fine objective might yet rank first, without repeats.
std::vector<AnyDistribution> shortlist(const Problem& problem,
                                       const std::vector<AnyDistribution>& starts) {
  if (starts.size() == 1) return starts;
  Descent rough(problem, starts.front(), Effort::rough);
  std::vector<Solution> solutions;
  for (const AnyDistribution& start : starts) {
    solutions.push_back(rough.from(start));
    if (rough.is_perfect(solutions.back())) return {solutions.back().member};
    if (problem.budget.exhausted()) break;
  }
  rank_solutions(solutions, problem.floor);

  std::vector<AnyDistribution> kept = {solutions.front().member};
  const double least = solutions.front().cost;
  const double margin = problem.target.dimension() == 1 ? 2e-3 : 1e-2;
  double last = least;
  for (const Solution& solution : solutions) {
    if (kept.size() == 3 || least == infinity || std::abs(solution.cost - least) > margin) break;
    if (solution.cost - last < 0.01 * margin) continue;
    // On random nodes, one optimum has a slightly different cost each time it is found.
    const auto is_repeat = [&](const Distribution& other) {
      return is_near(solution.member, other);
    };
    if (problem.target.dimension() > 2 && std::ranges::any_of(kept, is_repeat)) continue;
    kept.push_back(solution.member);
    last = solution.cost;
  }
  return kept;
}

Solution best_from(const Problem& problem, const std::vector<AnyDistribution>& starts) {
  Descent fine(problem, starts.front(), Effort::fine);
  std::vector<Solution> solutions;
  for (const AnyDistribution& start : shortlist(problem, starts)) {
    solutions.push_back(problem.budget.exhausted() ? fine.score(start) : fine.from(start));
    if (fine.is_perfect(solutions.back()) || problem.budget.exhausted()) break;
  }
  rank_solutions(solutions, problem.floor);
  return solutions.front();
}

// Under forward KL a mixture's objective is smooth and pulls on every mode, so its optimum is a
// good start for divergences that have kinks or plateaus.
std::optional<AnyDistribution> likelihood_start(const Problem& problem,
                                                const MixtureFamily& family) {
  const bool has_likelihood =
      problem.target.kind() == family.kind() || problem.target.kind() == Kind::sampled;
  if (!has_likelihood || suits_em(family) || dynamic_cast<const ForwardKl*>(&problem.divergence))
    return std::nullopt;
  const ForwardKl forward;
  const Problem easier{problem.target, family,         forward,
                       problem.floor,  problem.budget, problem.seed};
  const std::vector<AnyDistribution> starts = mixture_starts(easier, family);
  if (std::ranges::any_of(family.knots(starts.front()), std::logical_not{}, &Knot::is_integer))
    return std::nullopt;
  return best_from(easier, starts).member;
}

// Smoothed samples have mass everywhere. A search for a bounded member that covers it would chase
// the kernels' tails until they underflow.
bool can_never_cover(const Problem& problem, const Distribution& member) {
  if (!problem.must_cover() || !dynamic_cast<const KernelDensity*>(&problem.target)) return false;
  const Bounds box = member.bounds();
  return box.lower.allFinite() && box.upper.allFinite();
}

}  // namespace

Solution find_best_member(const Problem& problem, const std::optional<AnyDistribution>& start) {
  const bool is_forward_kl = dynamic_cast<const ForwardKl*>(&problem.divergence) != nullptr;
  if (start)
    require_size("options: each point of start", (*start)->dimension(), problem.target.dimension());
  if (const auto exact =
          is_forward_kl ? problem.family.closed_form(problem.target) : std::nullopt) {
    return {*exact, 0, true};
  }
  if (start) return best_from(problem, {problem.family.start(*start)});

  const auto* mixture = dynamic_cast<const MixtureFamily*>(&problem.family);
  std::vector<AnyDistribution> starts =
      mixture ? mixture_starts(problem, *mixture) : single_starts(problem);
  if (can_never_cover(problem, starts.front())) return {starts.front()};
  if (mixture && is_forward_kl && starts.size() == 1 && problem.floor.holds(starts.front())) {
    return {starts.front(), 0, true};
  }
  if (const auto smooth = mixture ? likelihood_start(problem, *mixture) : std::nullopt) {
    starts.insert(starts.begin(), *smooth);
  }
  Solution best = best_from(problem, starts);
  if (best.cost < infinity || problem.budget.exhausted()) return best;
  starts = last_resort_starts(problem);
  if (starts.empty()) return best;
  Solution other = best_from(problem, starts);
  return other.cost < infinity ? other : best;
}

}  // namespace divfit
