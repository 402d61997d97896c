#include "solvers/posterior/report.hpp"

#include "divfit/divergences/kl.hpp"
#include "lib/elbo/assess.hpp"

namespace divfit {

PosteriorFit report_fit(Fit found, PosteriorFit::Source source, Evaluator& evaluator,
                        Budget& budget, const GapOptions& gap_options, std::uint64_t seed) {
  const auto must_stop = [&] {
    budget.count_evaluations(evaluator.evaluations() - budget.evaluations());
    return budget.exhausted();
  };
  const bool has_gap = found.status != Status::failed && found.status != Status::no_finite_optimum;
  Assessment assessment = has_gap ? assess_with_modes(evaluator, source.view_of(found.distribution),
                                                      source.modes, gap_options, seed, must_stop)
                                  : no_assessment(found.reason);
  PosteriorFit result{std::move(found), std::move(assessment)};
  if (const std::optional<Stop> stop = budget.stop(); stop && has_gap) {
    result.status = stop->status;
    result.reason = stop->reason;
  }
  if (result.divergence_name == ReverseKl{}.name()) result.divergence = result.gap;
  if (has_gap) result.effective_sample_size = result.weighted_draws.effective_sample_size;
  result.trace = budget.trace();

  const Model& model = evaluator.model();
  result.names = model.names();
  if (model.parameters() != nullptr && !source.is_on_user_scale)
    result.parameters = *model.parameters();
  result.evaluations = evaluator.evaluations();
  result.gradient_evaluations = evaluator.gradient_evaluations();
  result.rejections = evaluator.rejections();
  result.rejection_reason = evaluator.rejection_reason();
  result.source = std::make_shared<const PosteriorFit::Source>(std::move(source));
  return result;
}

}  // namespace divfit
