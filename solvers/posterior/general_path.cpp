#include "solvers/posterior/general_path.hpp"

#include <cmath>

#include "divfit/distributions/gaussian.hpp"
#include "divfit/divergences/f_divergence.hpp"
#include "divfit/families/gaussian_family.hpp"
#include "divfit/families/mixture_family.hpp"
#include "divfit/fit/fit.hpp"
#include "lib/core/checks.hpp"
#include "solvers/fit/pairing.hpp"
#include "solvers/posterior/normalised.hpp"
#include "solvers/posterior/report.hpp"

namespace divfit {
namespace {

constexpr Index pilot_effective_draws = 4000;

// A family with an edge describes the parameters' own values; the others, their unconstrained ones.
bool is_bounded(const Family& family, const Distribution& stand_in) {
  const auto* mixture = dynamic_cast<const MixtureFamily*>(&family);
  for (Index k = 0; k < (mixture && !mixture->is_homogeneous() ? *mixture->options().k : 1); ++k) {
    const Bounds box = (mixture ? mixture->component(k) : family).start(stand_in)->bounds();
    if (box.lower.maxCoeff() > -infinity || box.upper.minCoeff() < infinity) return true;
  }
  return false;
}

// What is left of the budgets, and at least enough to return a start.
FitOptions remaining(FitOptions options, const Fit& spent) {
  const auto less = [](std::int64_t limit, std::int64_t used) {
    return std::max<std::int64_t>(1, limit - used);
  };
  options.max_iterations = less(options.max_iterations, std::ssize(spent.trace));
  options.max_evaluations = less(options.max_evaluations, spent.evaluations);
  if (!spent.trace.empty())
    options.max_seconds = std::max(1e-9, options.max_seconds - spent.trace.back().seconds);
  return options;
}

}  // namespace

PosteriorFit fit_by_general_path(const Posterior& posterior, const Family& family,
                                 const Divergence& divergence, const FitOptions& options,
                                 const GapOptions& gap_options) {
  const Index dimension = posterior.dimension();
  if (family.kind() == Kind::discrete) {
    reject(
        "{} is discrete and a posterior is continuous: use a continuous family, or a table of "
        "weights as the target",
        family.name());
  }
  const Gaussian stand_in = Gaussian::diagonal(Vector::Zero(dimension), Vector::Ones(dimension));
  Pairing(stand_in, divergence, family.kind(), family.name()).require_fit(family);
  const bool is_on_user_scale = is_bounded(family, stand_in);
  if (is_on_user_scale && posterior.model().parameter_count() != dimension) {
    reject(
        "{} describes the parameters' own values, and a simplex gives those no density: use "
        "gaussian",
        family.name());
  }

  // A reverse-KL fit finds the mass, and its importance weights then stand for the posterior.
  FitOptions pilot_options = options;
  pilot_options.start.reset();
  GapOptions pilot_gap = gap_options;
  pilot_gap.effective_draws = std::max(pilot_gap.effective_draws, pilot_effective_draws);
  PosteriorFit pilot = fit(posterior, GaussianFamily{}, ReverseKl{}, pilot_options, pilot_gap);
  if (pilot.summary.empty()) return pilot;

  const FitOptions rest = remaining(options, pilot);
  Evaluator evaluator(posterior.model());
  const NormalisedPosterior target(evaluator, pilot, is_on_user_scale, options.seed);
  const bool needs_density = dynamic_cast<const FDivergence*>(&divergence) != nullptr;
  Fit found = needs_density ? fit(target, family, divergence, rest)
                            : fit(target.weighted_points(), family, divergence, rest);
  found.bic.reset();
  const double worth = pilot.weighted_draws.effective_sample_size;
  if (dimension > 2 && needs_density) {
    found.divergence.error = std::hypot(found.divergence.error, pilot.log_evidence.error);
  } else if (dimension > 2) {
    found.divergence.method += fmt::format(", from draws worth {:.0f}", worth);
  }

  Budget budget(rest);
  PosteriorFit::Source source = *pilot.source;
  source.is_on_user_scale = is_on_user_scale;
  std::vector<Progress> trace = found.trace;
  PosteriorFit result =
      report_fit(std::move(found), std::move(source), evaluator, budget, gap_options, options.seed);
  result.trace = std::move(trace);
  result.evaluations += pilot.evaluations;
  result.gradient_evaluations += pilot.gradient_evaluations;
  result.rejections += pilot.rejections;
  result.effective_sample_size = worth;
  if (pilot.status != Status::converged) {
    result.status = pilot.status;
    result.reason = pilot.reason;
  } else if (!pilot.weighted_draws.reliable && dimension > 2) {
    result.status = Status::failed;
    result.reason = fmt::format(
        "{} needs the posterior's own mass, and importance weights worth {:.0f} draws could not be "
        "trusted to give it: use reverse-kl",
        divergence.name(), worth);
  }
  return result;
}

}  // namespace divfit
