#include "divfit/fit/fit.hpp"

#include <algorithm>
#include <cmath>

#include "divfit/distributions/mixture.hpp"
#include "divfit/families/mixture_family.hpp"
#include "lib/core/checks.hpp"
#include "lib/core/parallel.hpp"
#include "solvers/fit/component_count.hpp"
#include "solvers/fit/pairing.hpp"
#include "solvers/fit/search.hpp"

namespace divfit {
namespace {

Fit report(const Pairing& pairing, AnyDistribution member, std::string family_name,
           Index parameter_count, std::uint64_t seed) {
  Fit result{.distribution = std::move(member),
             .family_name = std::move(family_name),
             .divergence_name = pairing.divergence().name(),
             .parameter_count = parameter_count};
  result.divergence = pairing.measure(result.distribution, seed);
  if (const auto size = pairing.sample_size();
      size && result.distribution->kind() != Kind::sampled) {
    result.bic = 2 * *size * pairing.cross_entropy(result.distribution, result.divergence) +
                 parameter_count * std::log(*size);
  }
  return result;
}

// A sample on the edge of a gamma's or a beta's support has a finite density only at a shape of 1.
bool borders_on_pole(const Problem& problem, const Distribution& member) {
  const bool is_likelihood = problem.target.kind() == Kind::sampled &&
                             dynamic_cast<const FDivergence*>(&problem.divergence);
  if (!is_likelihood || member.dimension() > 1) return false;
  const Bounds data = problem.target.bounds();
  const Bounds own = member.bounds();
  if (data.lower != own.lower && data.upper != own.upper) return false;
  const Chart chart = problem.family.chart(member);
  for (Index j = 0; j < 2 * chart.size; ++j) {
    const AnyDistribution near =
        chart.at((j % 2 == 0 ? 1e-3 : -1e-3) * Vector::Unit(chart.size, j / 2)).distribution;
    if (std::max(near->log_density(data.lower[0]), near->log_density(data.upper[0])) == infinity)
      return true;
  }
  return false;
}

Stop verdict_on(const Problem& problem, const Pairing& pairing, const Solution& solution,
                double value) {
  if (const auto stop = problem.budget.stop()) return *stop;
  if (value == infinity) {
    return {Status::no_finite_optimum,
            fmt::format("every member of {} is infinitely far from the target under {}, since "
                        "their supports or tails differ: try another family, or hellinger or js",
                        problem.family.name(), problem.divergence.name())};
  }
  if (value == -infinity || borders_on_pole(problem, solution.member)) {
    return {Status::no_finite_optimum,
            "the density has no bound at a sample on the edge of the support"};
  }
  if (problem.floor.holds(solution.member)) return {Status::degenerate, problem.floor.reason()};
  if (const auto limit = problem.family.limit(solution.member)) {
    const Estimate at_limit = pairing.measure(limit->distribution, problem.seed);
    // Near the end of a knot's range, rounding outweighs what is left to gain.
    const bool is_at_end =
        std::ranges::any_of(problem.family.knots(solution.member),
                            [](const Knot& knot) { return knot.value > knot.maximum / 2; });
    if (at_limit.value <= value + (is_at_end ? 1e-3 * std::abs(value) : 0) + 1e-10)
      return {Status::no_finite_optimum, limit->reason};
  }
  if (solution.cost == infinity)
    return {Status::failed, "the objective could not be evaluated at any start"};
  if (!solution.is_settled || std::isnan(value)) {
    return {Status::failed, "the objective was still falling when the search ended"};
  }
  return {Status::converged, "no nearby member is closer"};
}

Fit fit_sized_family(const Distribution& target, const Family& family, const Divergence& divergence,
                     const FitOptions& options, Budget& budget) {
  const Pairing pairing(target, divergence, family.kind(), family.name());
  pairing.require_fit(family);
  const SpreadFloor floor(pairing.target(), family.kind());
  const Problem problem{pairing.target(), family,      pairing.divergence(), floor,
                        budget,           options.seed};
  const Solution solution = find_best_member(problem, options.start);
  Fit result = report(pairing, solution.member, family.name(),
                      family.parameter_count(solution.member), options.seed);
  Stop verdict = verdict_on(problem, pairing, solution, result.divergence.value);
  result.status = verdict.status;
  result.reason = std::move(verdict.reason);
  return result;
}

Fit fit_mixture_of_any_size(const Distribution& target, const MixtureFamily& family,
                            const Divergence& divergence, FitOptions options, Budget& budget) {
  const auto fit_with = [&](Index k, const Divergence& under) {
    return fit_sized_family(target, family.with_k(k), under, options, budget);
  };
  if (options.start)
    return fit_with(options.start->get_if<Mixture>() ? options.start->as<Mixture>().size() : 1,
                    divergence);
  const Pairing pairing(target, divergence, family.kind(), family.name());
  pairing.require_fit(family);
  if (!pairing.sample_size()) {
    return choose_component_count([&](Index k) { return fit_with(k, divergence); }, false);
  }
  // BIC is a likelihood, so forward KL chooses k whichever divergence then places the components.
  Fit chosen = choose_component_count([&](Index k) { return fit_with(k, ForwardKl{}); }, true);
  if (dynamic_cast<const ForwardKl*>(&divergence)) return chosen;
  if (budget.exhausted()) options.start = chosen.distribution;
  return fit_with(chosen.distribution.as<Mixture>().size(), divergence);
}

Kind kind_of(const Candidate& candidate) {
  return std::visit([](const auto& held) { return held->kind(); }, candidate);
}

}  // namespace

Fit fit(const Distribution& target, const Family& family, const Divergence& divergence,
        const FitOptions& options) {
  Budget budget(options);
  std::optional<Fit> result;
  with_threads(options.threads, [&] {
    const auto* mixture = dynamic_cast<const MixtureFamily*>(&family);
    result = mixture && !mixture->options().k
                 ? fit_mixture_of_any_size(target, *mixture, divergence, options, budget)
                 : fit_sized_family(target, family, divergence, options, budget);
  });
  result->evaluations = budget.evaluations();
  result->trace = budget.trace();
  return std::move(*result);
}

std::vector<Fit> compare(const Distribution& target, const std::vector<Candidate>& candidates,
                         const Divergence& divergence, const FitOptions& options) {
  if (candidates.empty()) reject("compare: candidates is empty");
  const auto name_of = [](const Candidate& candidate) {
    return std::visit([](const auto& held) { return held->name(); }, candidate);
  };
  for (const Candidate& candidate : candidates) {
    const Pairing pairing(target, divergence, kind_of(candidate), name_of(candidate));
    if (const auto* family = std::get_if<AnyFamily>(&candidate)) pairing.require_fit(*family);
    if (kind_of(candidate) == kind_of(candidates.front()) ||
        !dynamic_cast<const FDivergence*>(&divergence))
      continue;
    reject(
        "compare: {} and {} cannot be ranked by {}, since one has masses and the other a density: "
        "use wasserstein or mmd",
        name_of(candidates.front()), name_of(candidate), divergence.name());
  }

  std::vector<Fit> ranking;
  for (const Candidate& candidate : candidates) {
    if (const auto* family = std::get_if<AnyFamily>(&candidate)) {
      ranking.push_back(fit(target, *family, divergence, options));
      continue;
    }
    const auto& fixed = std::get<AnyDistribution>(candidate);
    with_threads(options.threads, [&] {
      const Pairing pairing(target, divergence, fixed->kind(), fixed->name());
      ranking.push_back(report(pairing, fixed, fixed->describe(), 0, options.seed));
    });
    ranking.back().reason = "nothing was fitted";
  }
  std::ranges::stable_sort(ranking, {}, [](const Fit& result) {
    return std::isnan(result.divergence.value) ? infinity : result.divergence.value;
  });
  return ranking;
}

}  // namespace divfit
