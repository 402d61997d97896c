// A mixture begins with one component for each region that holds mass. It then grows by splitting
// the component that fits worst, along the direction in which q most lacks mass.
#include <algorithm>
#include <cmath>

#include "divfit/distributions/mixture.hpp"
#include "lib/numerics/linear_algebra.hpp"
#include "lib/numerics/ranking.hpp"
#include "solvers/posterior/noise.hpp"
#include "solvers/posterior/solve.hpp"
#include "solvers/posterior/starts.hpp"

namespace divfit::reverse_kl {
namespace {

// A region with e⁻⁷ of the mass costs 0.001 nat to leave out.
constexpr double least_log_share = -7;
// When the number of components is chosen: the most for separate regions, and by splitting.
constexpr Index most_regions = 32;
constexpr Index most_splits = 7;

// q on fresh draws.
struct Survey {
  double elbo = 0;
  // Half the variance of log p − log q, which is about the KL that more components could remove.
  double misfit = 0;
  Index worst = 0;
  // Of the worst component, one standard deviation long.
  Vector direction;
};

// The leading right singular vector, by power iteration.
Vector leading_direction(const Matrix& rows, Random& random) {
  Vector direction = random.normals(rows.cols(), 1).normalized();
  for (int i = 0; i < 30; ++i) {
    const Vector next = multiply_at_b(rows, multiply(rows, direction));
    if (!(next.norm() > 0) || !next.allFinite()) break;
    direction = next.normalized();
  }
  return direction;
}

Survey survey(Problem& problem, const Candidate& q, const Noise& noise) {
  Survey result;
  double worst_misfit = 0;
  Matrix worst_residuals;
  for (Index k = 0; k < q.size(); ++k) {
    const Matrix points = antithetic_points(*q.shapes[k], noise.rows);
    Matrix gradients;
    const Shares at = q.at(points);
    const Vector ratios = problem.log_densities(points, gradients) - at.log_q;
    const auto [mean, variance] = accepted_moments(ratios, noise.weights);
    const double weight = std::exp(q.log_weights[k]);
    const double misfit = 0.5 * weight * variance;
    result.elbo += weight * mean;
    result.misfit += misfit;
    if (k > 0 && misfit <= worst_misfit) continue;
    worst_misfit = misfit;
    result.worst = k;
    const Vector lacks = (ratios.array() - mean).max(0) * noise.weights.array();
    worst_residuals = lacks.cwiseSqrt().asDiagonal() * (gradients + at.pull());
  }
  const Shape& worst = *q.shapes[result.worst];
  const Vector along = leading_direction(worst.gather(worst_residuals), problem.random);
  result.direction = worst.spread(along.transpose()).transpose();
  return result;
}

// The halves differ in place, which suits a skew or a bend, and in width, which suits heavy tails.
Candidate split(const Candidate& q, const Survey& found) {
  const Shape& whole = *q.shapes[found.worst];
  const double ratio = std::exp(0.35 / std::sqrt(whole.dimension()));
  std::vector<ShapePtr> shapes = q.shapes;
  shapes[found.worst] = whole.placed(whole.mean() - 0.7 * found.direction, 1 / ratio);
  shapes.push_back(whole.placed(whole.mean() + 0.7 * found.direction, ratio));
  Vector log_masses(q.size() + 1);
  log_masses.head(q.size()) = q.log_weights;
  log_masses[found.worst] -= std::log(2.0);
  log_masses[q.size()] = log_masses[found.worst];
  return {std::move(shapes), log_masses};
}

Solution fit_from_start(Problem& problem, const Form& form, const Distribution& start, Index most) {
  std::vector<WeightedPart> parts = parts_of(start);
  std::ranges::stable_sort(parts, std::greater{}, &WeightedPart::weight);
  std::vector<ShapePtr> shapes;
  Vector log_masses(std::min(most, std::ssize(parts)));
  for (Index k = 0; k < log_masses.size(); ++k) {
    shapes.push_back(shape_near(as_gaussian(*parts[k].distribution, form), form, problem.random));
    log_masses[k] = std::log(parts[k].weight);
  }
  return warm_fit(problem, {std::move(shapes), log_masses});
}

Solution fit_from_modes(Problem& problem, const Form& form, const std::vector<Mode>& modes,
                        Index most) {
  const std::vector<Solution> regions = fit_regions(problem, modes, form, -least_log_share, most);
  return regions.size() == 1 ? regions.front() : rough_fit(problem, mixture_of(regions));
}

}  // namespace

AnyDistribution as_mixture(const Candidate& q) {
  std::vector<double> weights;
  std::vector<AnyDistribution> components;
  for (const Index k : largest_first(q.log_weights)) {
    weights.push_back(std::exp(q.log_weights[k]));
    components.emplace_back(q.shapes[k]->gaussian());
  }
  return Mixture(weights, std::move(components));
}

Solution solve_mixture(Problem& problem, const Form& form, std::optional<Index> components,
                       const std::vector<Mode>& modes,
                       const std::optional<AnyDistribution>& start) {
  const Index most = components.value_or(most_regions);
  Solution best = start ? fit_from_start(problem, form, *start, most)
                        : fit_from_modes(problem, form, modes, most);
  const Index wanted = components.value_or(best.q.size() + most_splits);
  const auto can_grow = [&] {
    return best.q.size() < wanted && !best.failure && !problem.budget.exhausted();
  };
  best = refine(problem, std::move(best));
  if (!can_grow()) return best;

  // The same draws judge every size, so that most of their noise cancels.
  const Index pairs = std::max(best.pairs, std::min<Index>(512, (1 << 19) / problem.dimension()));
  const Noise noise = fixed_noise(best.q.front(), pairs, problem.random);
  const double worthwhile = 0.005 + problem.tolerance();
  Survey found = survey(problem, best.q, noise);
  while (can_grow() && (components || found.misfit > worthwhile)) {
    Solution grown = refine(problem, rough_fit(problem, split(best.q, found)));
    if (grown.is_improper()) return grown;
    Survey next = survey(problem, grown.q, noise);
    const bool is_better = !grown.failure && next.elbo > found.elbo + worthwhile;
    if (!is_better && (!components || problem.budget.exhausted())) break;
    best = std::move(grown);
    found = std::move(next);
  }
  return best;
}

}  // namespace divfit::reverse_kl
