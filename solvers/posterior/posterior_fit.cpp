#include "divfit/posterior/posterior_fit.hpp"

#include <algorithm>
#include <ostream>

#include "divfit/core/limits.hpp"
#include "lib/core/checks.hpp"
#include "lib/core/parallel.hpp"
#include "lib/elbo/assess.hpp"
#include "solvers/posterior/report.hpp"

namespace divfit {
namespace {

void check_draws(const PosteriorFit& result, Index count) {
  if (result.summary.empty()) reject("draws: the fit has none, since {}", result.reason);
  const Index width = std::max(std::ssize(result.names), result.distribution->dimension());
  require_count("draws: count", count, 1, limits::entries / width);
}

}  // namespace

const ParameterSummary& PosteriorFit::summary_of(std::string_view name) const {
  if (summary.empty()) reject("summary_of: the fit has no summary, since {}", reason);
  const auto found = std::ranges::find(summary, name, &ParameterSummary::name);
  if (found == summary.end()) {
    reject("summary_of: no value is named \"{}\"; the first is \"{}\"", name, summary[0].name);
  }
  return *found;
}

Matrix PosteriorFit::approximate_draws(Index count, std::uint64_t seed) const {
  check_draws(*this, count);
  const Model& model = source->posterior.model();
  Matrix points = distribution->draws(count, seed);
  for (Index i = 0; source->is_on_user_scale && i < count; ++i) {
    points.row(i) = model.unconstrain(points.row(i).transpose()).point;
  }
  return constrain_rows(model, points);
}

Matrix PosteriorFit::draws(Index count, std::uint64_t seed) const {
  if (!corrected()) return approximate_draws(count, seed);
  check_draws(*this, count);
  const Model& model = source->posterior.model();
  if (can_resample(weighted_draws, count)) {
    return constrain_rows(model, resample(weighted_draws, count, seed));
  }
  WeightedDraws more;
  with_threads(source->threads, [&] {
    Evaluator evaluator(model);
    more = assess_with_modes(evaluator, source->view_of(distribution), source->modes,
                             {.effective_draws = count}, seed)
               .weighted_draws;
  });
  return constrain_rows(model, resample(more, count, seed));
}

std::ostream& operator<<(std::ostream& out, const PosteriorFit& result) {
  out << fmt::format("{} fit by {}: {}", result.family_name, result.divergence_name,
                     to_string(result.status));
  if (!result.reason.empty()) out << " (" << result.reason << ')';
  out << fmt::format("\n{} evaluations of the density, {} with its gradient\n", result.evaluations,
                     result.gradient_evaluations);
  if (result.rejections > 0) {
    out << fmt::format("{} of them were rejected and passed over, the last because {}\n",
                       result.rejections, result.rejection_reason);
  }
  if (result.summary.empty()) return out;

  out << static_cast<const Assessment&>(result) << '\n';
  if (result.corrected()) {
    out << fmt::format("Summaries of the posterior, by {} (worth {:.0f} independent draws):\n",
                       result.weighted_draws.method, result.weighted_draws.effective_sample_size);
  } else {
    out << "Summaries of the fit alone, which may be too narrow, since importance weights were "
           "too uneven to correct them:\n";
  }
  return out << result.summary;
}

}  // namespace divfit
