#include "solvers/posterior/descent.hpp"

#include <algorithm>
#include <cmath>

#include "lib/core/checks.hpp"
#include "solvers/minimiser/minimise.hpp"
#include "solvers/modes/curvature.hpp"
#include "solvers/posterior/noise.hpp"
#include "solvers/posterior/objective.hpp"

namespace divfit::reverse_kl {
namespace {

constexpr int most_rounds = 200;
constexpr int most_round_iterations = 100;

// Bounded by count, and by the memory of one batch. In many dimensions the gap of a simple family
// is so large that a few dozen draws lose little beside it.
Index most_pairs(const Candidate& q) {
  const Index size = q.front().dimension();
  const bool is_large = size > dense_whitening_limit && !q.front().is_dense();
  const Index entries = Index{1} << (is_large ? 17 : 22);
  return std::max({Index{32}, (q.size() > 1 ? 32 : 4) * fewest_pairs(q.front()),
                   std::min<Index>(8192, entries / (q.size() * size))});
}

// Overlapping components can fit the chance pattern of a few draws.
Index first_pairs(const Candidate& q) { return (q.size() > 1 ? 8 : 1) * fewest_pairs(q.front()); }

// The greatest ratio of a coordinate's standard deviation to that given the ones before it.
double elongation(const Shape& shape) {
  return shape.is_dense() ? shape.sds().cwiseQuotient(shape.gaussian().scales()).maxCoeff() : 1;
}

// A q is following an ELBO with no maximum if it has grown past any real scale, or along a ridge
// past what rounding can resolve, or for many rounds into a region where the density never falls.
bool has_run_off(Problem& problem, const Candidate& q, const Candidate& start, int rounds) {
  for (Index k = 0; k < q.size(); ++k) {
    const Shape& shape = *q.shapes[k];
    if (std::max(shape.sds().maxCoeff(), shape.mean().cwiseAbs().maxCoeff()) > 1e40) return true;
    const double growth = shape.sds().cwiseQuotient(start.shapes[k]->sds()).maxCoeff();
    if (growth > 1e3 && elongation(shape) > std::max(1e11, 1e3 * elongation(*start.shapes[k]))) {
      return true;
    }
    if (growth > 30 && rounds % 10 == 0 &&
        leads_nowhere(problem, shape, shape.mean() - start.shapes[k]->mean())) {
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
  double misfit = 0;
};

// Optimises on one new set of draws. There is no use in converging much further than the ELBO that
// they lose, which is at most `noise` nats, and at most `noise_share` of what is gained on them.
Stage descend(Problem& problem, const Candidate& start, Index pairs, double noise,
              double noise_share = 1) {
  FixedDrawObjective objective(problem, start, fixed_noise(start.front(), pairs, problem.random));
  const double first_cost = objective.best_cost();
  const auto ended = [&](std::optional<Stop> failure) {
    // Past this many draws the misfit no longer matters to `refine`, and it is not free.
    const bool is_few = !failure && pairs * problem.tolerance() < 1;
    return Stage{{objective.best(), -objective.best_cost(), pairs, std::move(failure)},
                 first_cost - objective.best_cost(),
                 is_few ? objective.misfit() : 0};
  };
  if (first_cost == infinity) {
    return ended(Stop{Status::failed, "the model rejects the draws of every Gaussian tried: " +
                                          problem.evaluator.rejection_reason()});
  }
  const double tolerance = problem.tolerance(start.size());
  noise = std::max(noise, tolerance);
  for (int round = 0; round < most_rounds; ++round) {
    const bool is_done = run_round(problem, objective, 0.3 * noise);
    if (has_run_off(problem, objective.best(), start, round + 1)) {
      return ended(Stop{Status::no_finite_optimum,
                        "the posterior is improper: the ELBO grows without bound as q widens"});
    }
    const double seen = std::max(noise_share * (first_cost - objective.best_cost()), tolerance);
    const bool is_less_noisy = seen < noise && (seen == tolerance || seen < 0.25 * noise);
    if ((is_done && !is_less_noisy) || problem.budget.exhausted()) return ended(std::nullopt);
    if (is_done) noise = seen;
    objective.recentre();
  }
  return ended(
      Stop{Status::failed,
           fmt::format("the ELBO was still rising after {} rounds of L-BFGS", most_rounds)});
}

}  // namespace

bool leads_nowhere(Problem& problem, const Shape& shape, const VectorView& heading) {
  const Whitening axes = shape.is_dense()
                             ? Whitening::dense(shape.mean(), shape.gaussian().factor())
                             : Whitening::diagonal(shape.mean(), shape.sds());
  Terrain terrain(problem.evaluator, problem.budget);
  const double height = terrain.height(shape.mean());
  return height > -infinity && has_endless_ray(terrain, height, axes, heading);
}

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
  const double tolerance = problem.tolerance(solution.q.size());
  double growth = 2;
  while (!solution.failure && !problem.budget.exhausted()) {
    const Index before = solution.pairs;
    const Index pairs = std::min(most, static_cast<Index>(growth * before));
    const double share = before / static_cast<double>(before + pairs);
    Stage stage =
        descend(problem, solution.q, pairs, pairs == most ? 0 : solution.loss / growth, share);
    solution = std::move(stage.solution);
    // Two small sets can agree by luck, which is not believed of a target that is far from
    // Gaussian.
    const double loss = std::max(share * stage.gain, std::min(stage.misfit, 1.0) / pairs);
    solution.loss = loss;
    if (loss <= tolerance || pairs == most) break;
    growth = std::clamp(std::ceil(1.3 * loss / tolerance), 2.0, 8.0);
  }
  return solution;
}

}  // namespace divfit::reverse_kl
