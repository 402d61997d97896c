#include "divfit/assess/assess.hpp"

#include "divfit/divergences/kl.hpp"
#include "lib/core/checks.hpp"
#include "lib/core/parallel.hpp"
#include "lib/elbo/assess.hpp"
#include "lib/elbo/explanation.hpp"
#include "lib/numerics/large_arrays.hpp"
#include "solvers/modes/search.hpp"

namespace divfit {
namespace {

Matrix unconstrain_draws(const Model& model, const Matrix& values) {
  Matrix points(values.rows(), model.dimension());
  for (Index row = 0; row < values.rows(); ++row) {
    try {
      points.row(row) = model.unconstrain(values.row(row).transpose()).point;
    } catch (const std::exception& error) {
      reject("options: posterior_draws[{}]: {}", row, error.what());
    }
  }
  return points;
}

Assessment search_and_assess(const Model& model, const Approximation& q, const GapOptions& gap,
                             const FitOptions& limits) {
  expect_many_temporaries();
  Budget budget(limits);
  Evaluator evaluator(model);
  check_gradient(evaluator);

  // q may sit on a mode that no usual start leads to.
  Random random(limits.seed, 0xa55e55);
  std::vector<Vector> hints;
  for (const Gaussian& outline : q.outlines(random)) hints.push_back(outline.mean());
  const ModeSearch search = find_modes(evaluator, budget, limits.seed, hints);
  if (search.failure) return no_assessment("There is no gap: " + search.failure->reason + ".");

  Assessment assessment = assess_with_modes(evaluator, q, search.modes, gap, limits.seed, [&] {
    budget.count_evaluations(evaluator.evaluations() - budget.evaluations());
    return budget.exhausted();
  });
  assessment.gap_evaluations = evaluator.evaluations();
  return assessment;
}

}  // namespace

Assessment assess(const Posterior& posterior, const Distribution& q, const AssessOptions& options) {
  const Model& model = posterior.model();
  if (q.kind() != Kind::continuous) {
    reject("assess: q is {}, but must have a density, as the posterior does", q.describe());
  }
  const bool is_on_user_scale = options.scale == Scale::user;
  if (is_on_user_scale && model.parameter_count() != model.dimension()) {
    reject(
        "assess: the posterior's {} values have only {} degrees of freedom, so q must be on the "
        "unconstrained scale",
        model.parameter_count(), model.dimension());
  }
  require_size("assess: each point of q", q.dimension(), model.dimension());
  GapOptions gap = options.gap;
  if (is_on_user_scale && gap.posterior_draws) {
    gap.posterior_draws = unconstrain_draws(model, *gap.posterior_draws);
  }
  check_gap_options(gap, model.dimension());

  Assessment assessment;
  with_threads(options.threads, [&] {
    assessment = search_and_assess(model, {q, is_on_user_scale ? &model : nullptr}, gap,
                                   {.seed = options.seed,
                                    .max_evaluations = options.max_evaluations,
                                    .max_seconds = options.max_seconds});
  });
  return assessment;
}

Assessment assess(const Table& target, const Distribution& q) {
  if (q.kind() != Kind::discrete) {
    reject("assess: q is {}, but must be discrete, as the table is", q.describe());
  }
  require_size("assess: each point of q", q.dimension(), 1);
  constexpr const char* method = "exact sum";
  const double gap = kl(q, target).value;
  Assessment assessment{.elbo = {target.log_total() - gap, 0, method},
                        .log_evidence = {target.log_total(), 0, method},
                        .gap = {gap, 0, method},
                        .verdict = Verdict::exact};
  assessment.weighted_draws = {target.values(), target.probabilities(), infinity, true, method};
  assessment.summary = summarise(target.values(), target.probabilities(), {"value"});
  assessment.explanation = explain(assessment, {}, {});
  return assessment;
}

}  // namespace divfit
