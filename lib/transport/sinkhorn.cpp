#include "divfit/transport/sinkhorn.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lib/core/checks.hpp"
#include "lib/core/parallel.hpp"
#include "lib/kernels/elementwise.hpp"
#include "lib/kernels/pricing.hpp"
#include "lib/numerics/large_arrays.hpp"
#include "lib/numerics/linear_algebra.hpp"
#include "lib/transport/problem.hpp"

namespace divfit {
namespace {

class SinkhornSolver {
 public:
  explicit SinkhornSolver(const TransportProblem& problem) : problem_(problem) {
    for (const Side side : {sources, targets}) {
      prices_[side].setZero(problem.count(side));
      log_masses_[side] = problem.masses(side).array().log();
    }
  }

  struct Sweep {
    double margin_error = 0;  // of this side, before the sweep
    double cost = 0;          // after it, if it was not over-relaxed and no plan was stored
  };

  // Moves one side's prices to where its margin is right, and `overshoot` times as far again.
  Sweep sweep(Side side, double epsilon, double overshoot) {
    std::vector<kernels::SoftMinimum> minima(problem_.count(side));
    if (!read_stored_plan(side, epsilon, minima)) {
      const Vector offers = offers_of(opposite(side), epsilon);
      problem_.for_each_line(side, [&](Index member, const double* costs) {
        minima[member] = kernels::soft_minimum(costs, offers.data(), offers.size(), epsilon);
      });
    }
    Sweep result;
    for (Index i = 0; i < problem_.count(side); ++i) {
      const double mass = problem_.masses(side)[i];
      if (mass == 0) continue;
      if (minima[i].value == infinity)
        reject("sinkhorn: {} {} has no move of finite cost", side == sources ? "source" : "target",
               i);
      const double step = (minima[i].value - prices_[side][i]) / epsilon;
      result.margin_error += mass * std::abs(std::expm1(-step));
      result.cost += mass * minima[i].mean_cost;
      // Overshooting further than this could lower the dual objective.
      prices_[side][i] =
          minima[i].value + (step < 1 - overshoot ? overshoot * std::max(step, -1.0) * epsilon : 0);
    }
    return result;
  }

  const Vector& prices(Side side) const { return prices_[side]; }

  // While prices stay near their present values, a sweep is then one product with the plan.
  void store_plan(double epsilon) {
    if (problem_.count(sources) * problem_.count(targets) > Index{1} << 25) return;
    if (plan_.size() == 0) plan_ = large_array(problem_.count(sources), problem_.count(targets));
    anchors_ = prices_;
    const Vector rows = offers_of(sources, epsilon);
    const Vector columns = offers_of(targets, epsilon);
    problem_.for_each_line(targets, [&](Index j, const double* costs) {
      plan_.col(j) =
          ((rows - Eigen::Map<const Vector>(costs, rows.size())).array() + columns[j]) / epsilon;
      // Entries this small matter to no sum, and their products would be slow subnormals.
      plan_.col(j) = (plan_.col(j).array() < -500).select(-infinity, plan_.col(j));
      kernels::exp(plan_.col(j).data(), rows.size(), 0, plan_.col(j).data());
    });
    is_stored_ = true;
  }
  bool has_stored_plan() const { return is_stored_; }
  void drop_stored_plan() { is_stored_ = false; }

 private:
  Vector offers_of(Side side, double epsilon) const {
    return prices_[side] + epsilon * log_masses_[side];
  }

  // Returns false, and drops the plan, if prices have moved too far for it.
  bool read_stored_plan(Side side, double epsilon, std::vector<kernels::SoftMinimum>& minima) {
    if (!is_stored_) return false;
    Vector gains = (prices_[opposite(side)] - anchors_[opposite(side)]) / epsilon;
    is_stored_ = gains.lpNorm<Eigen::Infinity>() < 100;
    kernels::exp(gains.data(), gains.size(), 0, gains.data());
    Vector sums = side == sources ? multiply(plan_, gains) : multiply_at_b(plan_, gains);
    is_stored_ = is_stored_ && (sums.array() > 1e-140 || problem_.masses(side).array() == 0).all();
    kernels::log(sums.data(), sums.size(), sums.data());
    for (Index i = 0; i < sums.size(); ++i)
      minima[i].value = anchors_[side][i] - epsilon * (sums[i] - log_masses_[side][i]);
    return is_stored_;
  }

  const TransportProblem& problem_;
  Matrix plan_;
  std::array<Vector, 2> anchors_;  // the prices at which the plan was stored
  bool is_stored_ = false;
  std::array<Vector, 2> prices_;
  std::array<Vector, 2> log_masses_;
};

// The median cost of a few pairs.
double typical_cost(const TransportProblem& problem) {
  Random random(0);
  std::array<double, 63> sizes{};
  for (double& size : sizes) {
    const Index source = random.below(problem.count(sources));
    size = std::abs(problem.cost(source, random.below(problem.count(targets))));
  }
  std::ranges::sort(sizes);
  return sizes[sizes.size() / 2];
}

SinkhornPlan solve_entropic(const TransportProblem& problem, double epsilon,
                            const SinkhornOptions& options) {
  require_positive("sinkhorn: epsilon", epsilon);
  require_positive("sinkhorn: 1 / epsilon", 1 / epsilon);
  require_positive("sinkhorn: tolerance", options.tolerance);
  require_count("sinkhorn: max_iterations", options.max_iterations, 1, 1'000'000'000);
  SinkhornSolver solver(problem);
  SinkhornPlan plan;
  // Prices settle quickly at a large ε, and start the next smaller one close to its answer.
  for (double warm = std::min(typical_cost(problem), 1e6 * epsilon);
       warm > epsilon && 2 * plan.iterations + 2 < options.max_iterations;
       warm *= 0.6, ++plan.iterations) {
    solver.sweep(targets, warm, 0);
    solver.sweep(sources, warm, 0);
  }

  constexpr int period = 12;
  double overshoot = 0;
  double earlier_error = infinity;
  for (int step = 1; plan.iterations + 1 < options.max_iterations; ++step) {
    ++plan.iterations;
    const double error = solver.sweep(targets, epsilon, overshoot).margin_error +
                         solver.sweep(sources, epsilon, overshoot).margin_error;
    if (error <= options.tolerance / 2) break;
    if (step % period == 1 && !solver.has_stored_plan()) solver.store_plan(epsilon);
    if (step % period != 0) continue;
    // Young's rule for over-relaxation, from the rate of convergence seen so far.
    const double rate = std::pow(error / std::exchange(earlier_error, error), 1.0 / period);
    if (rate <= overshoot || rate >= 1) continue;
    const double plain_rate = std::pow((rate + overshoot) / (1 + overshoot), 2) / rate;
    overshoot = std::min(
        {2 / (1 + std::sqrt(std::max(1 - plain_rate, 0.0))) - 1, (1 + overshoot) / 2, 0.98});
  }

  // The plan has the sources' margin exactly, and the second sweep only measures the targets'.
  ++plan.iterations;
  solver.drop_stored_plan();
  plan.cost = solver.sweep(sources, epsilon, 0).cost;
  plan.source_prices = solver.prices(sources);
  plan.target_prices = solver.prices(targets);
  plan.margin_error = solver.sweep(targets, epsilon, 0).margin_error;
  plan.converged = plan.margin_error <= options.tolerance;
  return plan;
}

}  // namespace

SinkhornPlan sinkhorn(Numbers p, Numbers q, const MatrixView& costs, double epsilon,
                      const SinkhornOptions& options) {
  SinkhornPlan plan;
  with_threads(options.threads, [&] {
    plan = solve_entropic({std::move(p.values), std::move(q.values), costs}, epsilon, options);
  });
  return plan;
}

SinkhornPlan sinkhorn(const Samples& p, const Samples& q, double order, double epsilon,
                      const SinkhornOptions& options) {
  SinkhornPlan plan;
  with_threads(options.threads, [&] {
    plan = solve_entropic({Atoms{p.points(), p.weights()}, Atoms{q.points(), q.weights()}, order},
                          epsilon, options);
  });
  return plan;
}

}  // namespace divfit
