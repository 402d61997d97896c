#include "solvers/posterior/starts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "divfit/distributions/log_densities.hpp"
#include "solvers/posterior/noise.hpp"

namespace divfit::reverse_kl {
namespace {

// Up to here a full covariance is cheap enough to fit first, whatever form is asked for. It then
// whitens the mean of the simpler form, which alone would crawl along a correlated ridge.
constexpr Index most_pilot_dimensions = 128;

struct Start {
  ShapePtr shape;
  double elbo = -infinity;
  // What its ELBO would be if the posterior were Gaussian there; −inf if it is not at a peak.
  double promise = -infinity;
  bool is_origin = false;
};

// An ELBO from a few draws, good to a nat or so.
double quick_elbo(Problem& problem, const Shape& shape, const Matrix& noise) {
  return problem.log_densities(antithetic_points(shape, noise)).mean() + shape.log_scale() +
         0.5 * shape.dimension() * (1 + log_two_pi);
}

bool keeps_promise(const Start& start) {
  return start.promise > -infinity &&
         start.elbo > start.promise - 1 - 0.02 * start.shape->dimension();
}

// Curvature can badly overstate a width, so the start is narrowed for as long as that helps.
Start scored(Problem& problem, Start start, const Matrix& noise) {
  start.elbo = quick_elbo(problem, *start.shape, noise);
  for (int tries = 0; tries < 30 && !keeps_promise(start) && !problem.budget.exhausted(); ++tries) {
    ShapePtr narrower = start.shape->placed(start.shape->mean(), 1.0 / 3);
    if (!is_resolved(narrower->mean(), narrower->gaussian().scales())) break;
    const double elbo = quick_elbo(problem, *narrower, noise);
    if (elbo <= start.elbo && start.elbo > -infinity) break;
    start.shape = std::move(narrower);
    start.elbo = elbo;
  }
  return start;
}

ShapePtr laplace_shape(const Whitening& whitening) {
  return whitening.is_dense() ? dense_shape(whitening.centre, whitening.lower)
                              : diagonal_shape(whitening.centre, whitening.scales);
}

// The mode of a hierarchical model can lie in a funnel's neck, far from any mass, so the origin
// competes with the modes unless the best of them looks Gaussian.
std::vector<Start> ranked_starts(Problem& problem, const std::vector<Mode>& modes, double margin,
                                 Index most) {
  const Index size = problem.dimension();
  Matrix noise = problem.random.normals(4, size);
  noise *= std::sqrt(noise.size() / noise.squaredNorm());

  std::vector<Start> starts;
  double best = -infinity;
  for (const Mode& mode : modes) {
    if (std::ssize(starts) == 2 * most || mode.log_mass() < best - margin) break;
    const double promise = mode.is_peak ? mode.log_mass() : -infinity;
    starts.push_back(scored(problem, {laplace_shape(mode.shape), -infinity, promise}, noise));
    best = std::max(best, starts.back().elbo);
  }
  if (starts.empty() || !keeps_promise(starts.front()))
    starts.push_back(scored(problem, {.shape = standard_shape(size), .is_origin = true}, noise));
  std::ranges::stable_sort(starts, std::greater{}, &Start::elbo);
  return starts;
}

// A full covariance needs twice as many draws as dimensions, and a diagonal one only a few. So the
// long way from a poor start is travelled by a diagonal Gaussian, which hands over to a full one.
std::vector<Form> forms_towards(const Form& form, const Start& start) {
  const Index size = start.shape->dimension();
  const bool has_curvature = start.shape->is_dense() && keeps_promise(start);
  const bool needs_dense = form.dense || size <= most_pilot_dimensions;
  std::vector<Form> forms;
  if (!needs_dense || (size > 32 && !has_curvature)) forms.emplace_back();
  if (needs_dense) forms.push_back({.dense = true});
  if (forms.back() != form) forms.push_back(form);
  return forms;
}

// Whether `point` is within one standard deviation of the mean, measured along the line to it.
bool is_central(const Shape& shape, const Vector& point) {
  const Vector offset = point - shape.mean();
  return shape.solve(offset.transpose()).row(0).dot(offset) < 1;
}

// Rough fits of one optimum differ a little in every coordinate, which adds up over thousands. The
// ELBO between them then shows whether they are on one hill.
bool share_a_hill(Problem& problem, const Shape& a, const Shape& b) {
  if (is_central(a, b.mean()) && is_central(b, a.mean())) return true;
  if (a.dimension() <= most_pilot_dimensions) return false;
  return std::ranges::all_of(std::array{&a, &b}, [&](const Shape* shape) {
    const Matrix noise = problem.random.normals(1, shape->noise_dimension());
    const auto elbo_at = [&](double share) {
      return quick_elbo(problem, *shape->placed(a.mean() + share * (b.mean() - a.mean()), 1),
                        noise);
    };
    return 2 * elbo_at(0.5) >= elbo_at(0) + elbo_at(1);
  });
}

// Nothing if it joins one of the `known` fits on the way.
std::optional<Solution> fit_from(Problem& problem, const Start& start, const Form& form,
                                 const std::vector<Solution>& known = {}) {
  Solution solution{Candidate(start.shape)};
  for (const Form& next : forms_towards(form, start)) {
    solution.q = Candidate(shape_near(solution.q.front().gaussian(), next, problem.random));
    if (!solution.failure) solution = rough_fit(problem, solution.q);
    const auto is_joined = [&](const Solution& other) {
      return !other.failure && share_a_hill(problem, other.q.front(), solution.q.front());
    };
    if (!solution.failure && std::ranges::any_of(known, is_joined)) return std::nullopt;
  }
  return solution;
}

}  // namespace

std::vector<Solution> fit_regions(Problem& problem, const std::vector<Mode>& modes,
                                  const Form& form, double margin, Index most) {
  const std::vector<Start> starts = ranked_starts(problem, modes, margin, most);
  std::vector<Solution> fits = {*fit_from(problem, starts.front(), form)};
  for (const Start& start : starts | std::views::drop(1)) {
    if (fits.front().is_improper() || problem.budget.exhausted()) break;
    // The neck of a funnel promises much, but its draws show that it holds nothing.
    const double hope = std::min(start.promise, start.elbo + 10 + 0.25 * problem.dimension());
    // A fit that began in such a neck can stay there, however poor the origin looked beside it.
    const bool is_needed = start.is_origin && !keeps_promise(starts.front());
    if (!fits.front().failure && !is_needed && hope < fits.front().elbo - margin) continue;
    std::optional<Solution> next = fit_from(problem, start, form, fits);
    if (!next) continue;
    if (fits.front().failure || (next->is_improper() && next->elbo > fits.front().elbo))
      fits.clear();
    if (!fits.empty() && next->failure) continue;
    fits.push_back(std::move(*next));
    std::ranges::stable_sort(fits, std::greater{}, &Solution::elbo);
  }
  while (std::ssize(fits) > most) fits.pop_back();
  return fits;
}

Candidate mixture_of(const std::vector<Solution>& regions) {
  std::vector<ShapePtr> shapes;
  Vector elbos(regions.size());
  for (const Solution& region : regions) {
    elbos[std::ssize(shapes)] = region.elbo;
    shapes.push_back(region.q.shapes.front());
  }
  return {std::move(shapes), elbos};
}

}  // namespace divfit::reverse_kl
