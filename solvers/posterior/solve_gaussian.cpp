#include <algorithm>

#include "lib/numerics/linear_algebra.hpp"
#include "solvers/posterior/solve.hpp"
#include "solvers/posterior/starts.hpp"

namespace divfit::reverse_kl {
namespace {

// How far below the best ELBO a mode's Laplace mass may be, and a rough ELBO, and still win.
constexpr double laplace_margin = 3;
constexpr double rough_margin = 0.5;
constexpr Index most_rivals = 4;

// Between close modes, one wide Gaussian can beat the best narrow one.
Solution fit_across(Problem& problem, const std::vector<Solution>& regions, const Form& form) {
  const Gaussian wide = as_gaussian(as_mixture(mixture_of(regions)), form);
  return rough_fit(problem, Candidate(shape_near(wide, form, problem.random)));
}

}  // namespace

Gaussian as_gaussian(const Distribution& distribution, const Form& form) {
  if (const auto* gaussian = dynamic_cast<const Gaussian*>(&distribution)) return *gaussian;
  if (form.dense) {
    if (const auto lower = cholesky(distribution.covariance())) {
      return Gaussian::from_cholesky(distribution.mean(), *lower);
    }
  }
  return Gaussian::diagonal(distribution.mean(), distribution.variances().cwiseSqrt());
}

Solution solve_gaussian(Problem& problem, const Form& form, const std::vector<Mode>& modes,
                        const std::optional<AnyDistribution>& start) {
  if (start) {
    const Candidate q(shape_near(as_gaussian(*start, form), form, problem.random));
    return refine(problem, warm_fit(problem, q));
  }
  std::vector<Solution> rivals = fit_regions(problem, modes, form, laplace_margin, most_rivals);
  if (rivals.size() > 1) {
    Solution across = fit_across(problem, rivals, form);
    if (!across.failure) rivals.push_back(std::move(across));
    std::ranges::stable_sort(rivals, std::greater{}, &Solution::elbo);
  }
  Solution best = refine(problem, rivals.front());
  for (std::size_t i = 1; i < rivals.size() && rivals[i].elbo > best.elbo - rough_margin; ++i) {
    Solution rival = refine(problem, rivals[i]);
    if (problem.budget.exhausted()) break;
    if (!rival.failure && rival.elbo > best.elbo) best = std::move(rival);
  }
  return best;
}

}  // namespace divfit::reverse_kl
