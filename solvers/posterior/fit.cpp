#include "divfit/posterior/fit.hpp"

#include <algorithm>
#include <cmath>

#include "divfit/core/limits.hpp"
#include "divfit/distributions/mixture.hpp"
#include "divfit/families/gaussian_family.hpp"
#include "divfit/families/mixture_family.hpp"
#include "lib/core/checks.hpp"
#include "lib/core/parallel.hpp"
#include "lib/elbo/assess.hpp"
#include "lib/numerics/large_arrays.hpp"
#include "solvers/modes/search.hpp"
#include "solvers/posterior/general_path.hpp"
#include "solvers/posterior/report.hpp"
#include "solvers/posterior/solve.hpp"

namespace divfit {
namespace reverse_kl {
namespace {

constexpr Index default_rank = 4;
// Components are added one at a time, and each meets the draws of every other.
constexpr Index most_components = 32;
constexpr std::int64_t large_search_effort = 300;
// Apart from the streams of the mode search and of the assessment, whose draws must be fresh.
constexpr std::uint64_t solver_stream = 0x736f6c7665;

Form form_for(const GaussianOptions& options, Index dimension) {
  Covariance covariance = options.covariance;
  if (covariance == Covariance::automatic) {
    covariance = dimension <= dense_whitening_limit ? Covariance::full : Covariance::low_rank;
  }
  if (covariance == Covariance::full) {
    require_count("fit: the dimension of a posterior with a full covariance", dimension, 1,
                  limits::dense_posterior_dimension);
    return {.dense = true};
  }
  if (covariance != Covariance::low_rank) return {.isotropic = covariance == Covariance::isotropic};
  const Index rank = options.rank.value_or(std::min(default_rank, dimension - 1));
  const Index most_entries = limits::dense_posterior_dimension * limits::dense_posterior_dimension;
  require_count("fit: the rank", rank, 0, std::min(dimension, 2 * most_entries / dimension));
  return {.rank = rank};
}

// The family of q or of its components, if the reverse-KL solver covers it.
const GaussianFamily* free_gaussians(const Family& family) {
  const auto* mixture = dynamic_cast<const MixtureFamily*>(&family);
  if (mixture && (!mixture->is_homogeneous() || mixture->options().weights.any())) return nullptr;
  const auto* gaussians =
      dynamic_cast<const GaussianFamily*>(mixture ? &mixture->component() : &family);
  return gaussians && !gaussians->holds_parameters() ? gaussians : nullptr;
}

std::vector<Vector> centres_of(const std::optional<AnyDistribution>& start, Index dimension) {
  if (!start) return {};
  require_size("options: each point of start", (*start)->dimension(), dimension);
  std::vector<Vector> centres;
  for (const WeightedPart& part : parts_of(*start)) {
    require_finite("options: the mean of start", centres.emplace_back(part.distribution->mean()));
    require_positive("options: the variances of start", part.distribution->variances());
  }
  return centres;
}

// In many dimensions a mode is seldom near the mass, so one that is hard to reach is given up.
ModeSearch search_modes(Evaluator& evaluator, Budget& budget, const FitOptions& options,
                        const std::vector<Vector>& hints) {
  if (evaluator.dimension() <= dense_whitening_limit) {
    return find_modes(evaluator, budget, options.seed, hints);
  }
  const FitOptions limits{.max_evaluations = std::min(options.max_evaluations, large_search_effort),
                          .max_seconds = options.max_seconds};
  Budget share(limits);
  ModeSearch search = find_modes(evaluator, share, options.seed, hints);
  budget.count_evaluations(share.evaluations());
  return search;
}

// A climb can run down a funnel until its width is lost to rounding. The density there looks both
// enormous and endless, so such a mode is dropped, and the search's word that the posterior is
// improper is checked again where the mass is.
Solution solve(Problem& problem, const Form& form, const MixtureFamily* mixture, ModeSearch& search,
               const std::optional<AnyDistribution>& start) {
  if (search.modes.empty()) {
    return {.q = Candidate(standard_shape(problem.dimension())), .failure = search.failure};
  }
  std::erase_if(search.modes, [](const Mode& mode) {
    return !is_resolved(mode.shape.centre, mode.shape.scales);
  });
  Solution solution = mixture
                          ? solve_mixture(problem, form, mixture->options().k, search.modes, start)
                          : solve_gaussian(problem, form, search.modes, start);
  if (!search.failure) return solution;
  if (solution.failure || leads_nowhere(problem, solution.q.front(), solution.q.front().mean())) {
    solution.failure = search.failure;
  }
  std::erase_if(search.modes, [](const Mode& mode) { return !mode.is_peak; });
  return solution;
}

PosteriorFit fit_gaussians(const Posterior& posterior, const Family& family,
                           const GaussianOptions& gaussians, const FitOptions& options,
                           const GapOptions& gap_options) {
  const Index dimension = posterior.dimension();
  const Form form = form_for(gaussians, dimension);
  const auto* mixture = dynamic_cast<const MixtureFamily*>(&family);
  if (mixture && mixture->options().k) {
    require_count("fit: k, for a posterior,", *mixture->options().k, 1, most_components);
  }
  const std::vector<Vector> hints = centres_of(options.start, dimension);
  check_gap_options(gap_options, dimension);
  expect_many_temporaries();
  Budget budget(options);
  Evaluator evaluator(posterior.model());
  check_gradient(evaluator);
  budget.count_evaluations(evaluator.evaluations());

  ModeSearch search = search_modes(evaluator, budget, options, hints);
  Problem problem{evaluator, budget, Random(options.seed, solver_stream)};
  const Solution solution = solve(problem, form, mixture, search, options.start);

  Fit found{.distribution = mixture ? as_mixture(solution.q) : solution.q.front().gaussian(),
            .reason = "fresh draws find no more ELBO to gain",
            .family_name = family.name(),
            .divergence_name = ReverseKl{}.name(),
            .parameter_count = solution.q.size() * (form.parameter_count(dimension) + 1) - 1};
  if (solution.failure) {
    found.status = solution.failure->status;
    found.reason = solution.failure->reason;
  } else if (solution.loss > problem.tolerance(solution.q.size())) {
    found.reason =
        fmt::format("at the limit of {} draws, about {:.2g} nats of ELBO are left to gain",
                    2 * solution.pairs, solution.loss);
  }
  return report_fit(std::move(found), {posterior, std::move(search.modes), options.threads},
                    evaluator, budget, gap_options, options.seed);
}

}  // namespace
}  // namespace reverse_kl

PosteriorFit fit(const Posterior& posterior, const Family& family, const Divergence& divergence,
                 const FitOptions& options, const GapOptions& gap_options) {
  require_count("fit: the posterior's dimension", posterior.dimension(), 1, limits::dimension);
  const bool is_reverse_kl = dynamic_cast<const ReverseKl*>(&divergence) != nullptr;
  const GaussianFamily* gaussians = is_reverse_kl ? reverse_kl::free_gaussians(family) : nullptr;
  std::optional<PosteriorFit> result;
  with_threads(options.threads, [&] {
    result = gaussians ? reverse_kl::fit_gaussians(posterior, family, gaussians->options(), options,
                                                   gap_options)
                       : fit_by_general_path(posterior, family, divergence, options, gap_options);
  });
  return std::move(*result);
}

std::vector<PosteriorFit> compare(const Posterior& posterior,
                                  const std::vector<AnyFamily>& families,
                                  const Divergence& divergence, const FitOptions& options,
                                  const GapOptions& gap_options) {
  if (families.empty()) reject("compare: families is empty");
  std::vector<PosteriorFit> fits;
  fits.reserve(families.size());
  for (const AnyFamily& family : families) {
    fits.push_back(fit(posterior, family, divergence, options, gap_options));
  }
  // A poor fit can understate its gap. The evidence is the same for all, so the ELBO then ranks.
  const bool are_gaps_sound = std::ranges::all_of(fits, [](const PosteriorFit& result) {
    return result.verdict == Verdict::exact || result.verdict == Verdict::reliable;
  });
  std::ranges::stable_sort(fits, {}, [&](const PosteriorFit& result) {
    const double distance = are_gaps_sound ? result.gap.value : -result.elbo.value;
    return std::isnan(distance) ? infinity : distance;
  });
  return fits;
}

}  // namespace divfit
