#include "lib/elbo/smc.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lib/kernels/elementwise.hpp"
#include "lib/numerics/rows.hpp"
#include "lib/sampling/hamiltonian.hpp"
#include "lib/sampling/psis.hpp"
#include "lib/sampling/resampling.hpp"

namespace divfit {
namespace {

// Particles are resampled only within their island, so the islands' estimates are independent and
// their spread gives the error.
constexpr Index islands = 16;
constexpr Index island_size = 32;
constexpr int moves_per_temperature = 2;
constexpr int final_moves = 12;

struct SmcRun {
  Vector log_evidences;  // of each island
  Matrix points;
};

// The longest step in β that keeps most of the effective sample size.
double temperature_step(const Vector& log_ratios, double remaining) {
  const double wanted = 0.8 * (log_ratios.array() > -infinity).count();
  double step = remaining;
  while (step > 1e-12 && effective_size(relative_weights(step * log_ratios)) < wanted) step *= 0.8;
  return step;
}

std::optional<SmcRun> anneal(Evaluator& evaluator, const Proposal& proposal, Random& random,
                             const StopRequest& must_stop) {
  HamiltonianMoves moves(evaluator, proposal);
  Matrix starts;
  for (Index island = 0; island < islands; ++island) {
    append_rows(starts, draw_from(proposal, island_size, random));
  }
  Particles particles = moves.evaluate(std::move(starts));
  Vector log_evidences = Vector::Zero(islands);

  for (double remaining = 1; remaining > 0;) {
    const Vector log_ratios = particles.log_target - particles.log_proposal;
    if (log_ratios.maxCoeff() == -infinity) return std::nullopt;
    const double step = temperature_step(log_ratios, remaining);
    remaining -= step;
    std::vector<Index> survivors;
    for (Index island = 0; island < islands; ++island) {
      const Vector logs = step * log_ratios.segment(island * island_size, island_size);
      log_evidences[island] +=
          kernels::log_sum_exp(logs.data(), island_size) - std::log(island_size);
      for (const Index i : systematic_choices(relative_weights(logs), island_size, random)) {
        survivors.push_back(island * island_size + i);
      }
    }
    particles = particles.select(survivors);
    for (int move = 0; move < (remaining > 0 ? moves_per_temperature : final_moves); ++move) {
      if (must_stop()) return std::nullopt;
      moves.move(particles, 1 - remaining, random);
    }
  }
  return SmcRun{log_evidences, std::move(particles.points)};
}

Mean log_mean_of(const Vector& logs) {
  const Vector values = relative_weights(logs);
  const double count = values.size();
  const double variance = (values.array() / values.mean() - 1).square().sum() / (count - 1);
  return {logs.maxCoeff() + std::log(values.mean()), std::sqrt(variance / count)};
}

WeightedDraws island_draws(const SmcRun& run) {
  const Vector of_islands = relative_weights(run.log_evidences);
  Vector weights(run.points.rows());
  for (Index i = 0; i < weights.size(); ++i) weights[i] = of_islands[i / island_size];
  weights /= weights.sum();
  // Particles with a common ancestor stay somewhat alike, so each counts as half a draw.
  return {run.points, weights, 0.5 * effective_size(weights), false, "sequential Monte Carlo"};
}

}  // namespace

std::optional<SmcResult> run_smc(Evaluator& evaluator, Proposal proposal, double allowed_error,
                                 std::int64_t most_evaluations, Random& random,
                                 const StopRequest& must_stop) {
  for (TComponent& component : proposal) {
    if (component.flare) component.shape = std::exchange(component.flare, {})->outline();
    const Gaussian shape = component.shape;
    if (shape.form() != Gaussian::Form::low_rank) continue;
    component.shape = Gaussian::diagonal(shape.mean(), shape.scales());
  }
  const std::int64_t last_evaluation = evaluator.evaluations() + most_evaluations;
  const auto is_spent = [&] { return evaluator.evaluations() > last_evaluation || must_stop(); };

  const std::optional<SmcRun> pilot = anneal(evaluator, proposal, random, is_spent);
  if (!pilot) return std::nullopt;
  const Mean first = log_mean_of(pilot->log_evidences);
  SmcResult result{first, island_draws(*pilot)};
  SmcRun later;
  Matrix training = pilot->points;
  do {
    if (evaluator.dimension() <= dense_whitening_limit && training.rows() <= 4096) {
      proposal = adapt_to_draws(std::move(proposal), training, false);
    }
    const std::optional<SmcRun> run = anneal(evaluator, proposal, random, is_spent);
    if (!run) break;
    append_rows(training, run->points);
    append_rows(later.log_evidences, run->log_evidences);
    append_rows(later.points, run->points);
    result = {log_mean_of(later.log_evidences), island_draws(later)};
    // Poor mixing biases a run, and runs from different proposals then disagree.
    const Mean& now = result.log_evidence;
    result.draws.reliable = now.error < 0.15 && std::abs(now.value - first.value) <
                                                    0.1 + 3 * std::hypot(now.error, first.error);
  } while (result.log_evidence.error > allowed_error);
  return result;
}

}  // namespace divfit
