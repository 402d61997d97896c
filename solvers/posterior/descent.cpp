#include "solvers/posterior/descent.hpp"

#include <algorithm>
#include <cmath>

#include "lib/core/checks.hpp"
#include "solvers/minimiser/minimise.hpp"
#include "solvers/posterior/noise.hpp"
#include "solvers/posterior/objective.hpp"

namespace divfit::reverse_kl {
namespace {

constexpr int most_rounds = 200;
constexpr int most_round_iterations = 100;

// Bounded by count, and by the memory of one batch.
Index most_pairs(const Candidate& q) {
  const Index entries = Index{1} << 22;
  return std::max(4 * fewest_pairs(q.front()),
                  std::min<Index>(8192, entries / (q.size() * q.front().dimension())));
}

// Overlapping components can fit the chance pattern of a few draws.
Index first_pairs(const Candidate& q) { return (q.size() > 1 ? 4 : 1) * fewest_pairs(q.front()); }

// A q that has grown past any real scale, or past what rounding can resolve beside its narrowest
// direction, is following an ELBO with no maximum.
bool has_run_off(const Candidate& q, const Candidate& start) {
  for (Index k = 0; k < q.size(); ++k) {
    const Vector sds = q.shapes[k]->sds();
    if (sds.maxCoeff() > 1e40 || q.shapes[k]->mean().cwiseAbs().maxCoeff() > 1e40) return true;
    const double growth = sds.cwiseQuotient(start.shapes[k]->sds()).maxCoeff();
    if (growth > 1e3 && q.shapes[k]->is_dense() &&
        sds.cwiseQuotient(q.shapes[k]->gaussian().scales()).maxCoeff() > 1e11) {
      return true;
    }
  }
  return false;
}

// One run of L-BFGS, until the whitening is stale. Returns whether less than `slack` is left.
bool run_round(Problem& problem, FixedDrawObjective& objective, double slack) {
  if (objective.predicted_gain() <= 0.1 * slack) return true;
  std::vector<double> costs = {objective.best_cost()};
  bool is_done = false;
  const auto on_iteration = [&](double cost) {
    costs.push_back(cost);
    // The longer a search has taken, the more slowly it is converging.
    const std::size_t window = 1 + costs.size() / 4;
    const double recent_gain = costs[costs.size() - 1 - window] - cost;
    const bool is_stale = objective.distance_moved() > 1;
    is_done = !is_stale && (objective.predicted_gain() <= 0.1 * slack ||
                            recent_gain + objective.predicted_gain() <= slack);
    return problem.budget.record_iteration(cost) && !is_done && !(is_stale && costs.size() > 6);
  };
  const Minimum minimum = minimise(std::ref(objective), Vector::Zero(objective.best().step_size()),
                                   {.max_iterations = most_round_iterations,
                                    .cost_tolerance = 0.02 * slack,
                                    .memory = 10,
                                    .on_iteration = on_iteration});
  return is_done || costs.front() - minimum.cost <= 0.5 * slack;
}

struct Stage {
  Solution solution;
  double gain = 0;
};

// Optimises on one new set of draws, which are expected to lose `noise` nats of ELBO. There is no
// use in converging much further than that.
Stage descend(Problem& problem, const Candidate& start, Index pairs, double noise) {
  FixedDrawObjective objective(problem, start, fixed_noise(start.front(), pairs, problem.random));
  const double first_cost = objective.best_cost();
  const auto ended = [&](std::optional<Stop> failure) {
    return Stage{{objective.best(), -objective.best_cost(), pairs, std::move(failure)},
                 first_cost - objective.best_cost()};
  };
  if (first_cost == infinity) {
    return ended(Stop{Status::failed, "the model rejects the draws of every Gaussian tried: " +
                                          problem.evaluator.rejection_reason()});
  }
  const double slack = 0.2 * std::max(noise, problem.tolerance());
  for (int round = 0; round < most_rounds; ++round) {
    const bool is_done = run_round(problem, objective, slack);
    if (has_run_off(objective.best(), start)) {
      return ended(Stop{Status::no_finite_optimum,
                        "the posterior is improper: the ELBO grows without bound as q widens"});
    }
    if (is_done || problem.budget.exhausted()) return ended(std::nullopt);
    objective.recentre();
  }
  return ended(
      Stop{Status::failed,
           fmt::format("the ELBO was still rising after {} rounds of L-BFGS", most_rounds)});
}

}  // namespace

Solution rough_fit(Problem& problem, Candidate start) {
  if (problem.budget.exhausted()) return {std::move(start)};
  return descend(problem, start, first_pairs(start), 1e-4 * start.step_size()).solution;
}

// At an optimum the gradient is all noise, and falls as draws are added. Elsewhere it does not.
Solution warm_fit(Problem& problem, const Candidate& start) {
  const auto predicted_gain = [&](Index pairs) {
    const FixedDrawObjective objective(problem, start,
                                       fixed_noise(start.front(), pairs, problem.random));
    return objective.best_cost() == infinity ? infinity : objective.predicted_gain();
  };
  Index pairs = first_pairs(start);
  double gain = predicted_gain(pairs);
  while (gain > 4 * problem.tolerance() && 8 * pairs <= most_pairs(start) &&
         !problem.budget.exhausted()) {
    const double on_more = predicted_gain(4 * pairs);
    if (on_more >= 0.6 * gain) break;
    gain = on_more;
    pairs *= 4;
  }
  if (problem.budget.exhausted()) return {start};
  return descend(problem, start, pairs, 0).solution;
}

// The ELBO lost to n draws is about c/n. An optimum for m draws, moved to the optimum for n fresh
// ones, gains c/m + c/n on those, which gives c.
Solution refine(Problem& problem, Solution rough) {
  Solution solution = std::move(rough);
  const Index most = most_pairs(solution.q);
  double growth = 2;
  while (!solution.failure && !problem.budget.exhausted()) {
    const Index before = solution.pairs;
    const Index pairs = std::min(most, static_cast<Index>(growth * before));
    Stage stage = descend(problem, solution.q, pairs, solution.loss / growth);
    solution = std::move(stage.solution);
    const double loss = solution.loss = stage.gain * before / static_cast<double>(before + pairs);
    if (loss <= problem.tolerance() || pairs == most) break;
    growth = std::clamp(std::ceil(1.3 * loss / problem.tolerance()), 2.0, 6.0);
  }
  return solution;
}

}  // namespace divfit::reverse_kl
