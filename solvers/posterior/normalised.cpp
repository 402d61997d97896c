#include "solvers/posterior/normalised.hpp"

#include <algorithm>
#include <cmath>

#include "divfit/distributions/gaussian.hpp"
#include "divfit/distributions/mixture.hpp"
#include "divfit/families/gaussian_family.hpp"
#include "divfit/families/mixture_family.hpp"
#include "divfit/fit/fit.hpp"

namespace divfit {
namespace {

// A mixture fitted to the draws, with a wide Gaussian beside it for the tails.
AnyDistribution guide_for(const Samples& draws, std::uint64_t seed) {
  const Index dimension = draws.dimension();
  const Index k = dimension <= 2 ? 4 : dimension <= 20 ? 3 : 1;
  const Gaussian whole = fit(draws, GaussianFamily{}).distribution.as<Gaussian>();
  const double widening = 1 + 2 / std::sqrt(dimension);
  return Mixture({0.5, 0.5},
                 {fit(draws, MixtureFamily(GaussianFamily{}, {.k = k}), ForwardKl{}, {.seed = seed})
                      .distribution,
                  Gaussian::from_cholesky(whole.mean(), widening * whole.cholesky_factor())});
}

Samples draws_on_scale(const Model& model, const WeightedDraws& draws, bool is_on_user_scale) {
  return {is_on_user_scale ? constrain_rows(model, draws.points).leftCols(model.dimension())
                           : draws.points,
          draws.weights};
}

// Where a value goes as its coordinate goes to one side, unless that moves with the others.
std::optional<double> constant_limit(const Model& model, Index axis, double side) {
  std::optional<double> limit;
  for (const double others : {0.0, 0.7, -1.3}) {
    Vector point = others * Vector::LinSpaced(model.dimension(), 1, 2);
    point[axis] = side * 1e300;
    try {
      const double value = model.constrain(point)[axis];
      if (!(std::abs(value) < 1e299) || value != limit.value_or(value)) return std::nullopt;
      limit = value;
    } catch (const std::exception&) {
      return std::nullopt;
    }
  }
  return limit;
}

// The bounds on the parameters' own values that do not depend on other parameters.
Bounds constant_bounds(const Model& model, const Vector& inside) {
  const Index size = model.dimension();
  Bounds box{Vector::Constant(size, -infinity), Vector::Constant(size, infinity)};

  for (Index j = 0; j < size; ++j) {
    for (const double side : {-1, 1}) {
      if (const auto limit = constant_limit(model, j, side))
        (*limit < inside[j] ? box.lower : box.upper)[j] = *limit;
    }
  }
  return box;
}

// Ascending, with the finite edges of the box and nothing beyond them.
std::vector<double> marks_within(std::vector<double> marks, const Bounds& box, Index axis) {
  marks.insert(marks.end(), {box.lower[axis], box.upper[axis]});
  std::erase_if(marks, [&](double mark) {
    return !std::isfinite(mark) || mark < box.lower[axis] || mark > box.upper[axis];
  });
  std::ranges::sort(marks);
  marks.erase(std::unique(marks.begin(), marks.end()), marks.end());
  return marks;
}

}  // namespace

NormalisedPosterior::NormalisedPosterior(Evaluator& evaluator, const Assessment& pilot,
                                         bool is_on_user_scale, std::uint64_t seed)
    : evaluator_(evaluator),
      is_on_user_scale_(is_on_user_scale),
      log_evidence_(pilot.log_evidence.value),
      points_(draws_on_scale(evaluator.model(), pilot.weighted_draws, is_on_user_scale)),
      guide_(guide_for(points_, seed)),
      bounds_(is_on_user_scale ? constant_bounds(evaluator.model(), points_.mean())
                               : guide_->bounds()) {
  if (dimension() == 1)
    chart_line(draws_on_scale(evaluator.model(), pilot.weighted_draws, false), seed);
  if (dimension() <= 2) refine_by_quadrature();
}

// One parameter's transform is monotone, so it carries landmarks to the user's scale.
void NormalisedPosterior::chart_line(const Samples& unconstrained, std::uint64_t seed) {
  line_marks_ = (is_on_user_scale_ ? guide_for(unconstrained, seed) : guide_)->landmarks(0);
  if (!is_on_user_scale_) return;
  const auto constrained = [&](double x) {
    return evaluator_.model().constrain(Vector::Constant(1, x))[0];
  };
  std::ranges::transform(line_marks_, line_marks_.begin(), constrained);
  line_marks_ = marks_within(std::move(line_marks_), bounds_, 0);
}

void NormalisedPosterior::refine_by_quadrature() {
  Nodes nodes = cover({this}, dimension() == 1 ? 4 : 1, 0);
  Vector masses = nodes.masses(*this);
  log_evidence_ += std::log(masses.sum());
  points_ = Samples(std::move(nodes.points), std::move(masses));
}

std::vector<double> NormalisedPosterior::landmarks(Index coordinate) const {
  return dimension() == 1 ? line_marks_
                          : marks_within(guide_->landmarks(coordinate), bounds_, coordinate);
}

void NormalisedPosterior::write_log_densities(const MatrixView& points, VectorOut out) const {
  const Model& model = evaluator_.model();
  std::unique_lock lock(model_mutex_, std::defer_lock);
  if (!model.thread_safe()) lock.lock();
  for (Index i = 0; i < points.rows(); ++i) {
    Unconstrained at{points.row(i), 0};
    // A model refuses these by throwing, which takes far longer than a density.
    if ((at.point.array() <= bounds_.lower.array() || at.point.array() >= bounds_.upper.array())
            .any()) {
      out[i] = -infinity;
      continue;
    }
    try {
      if (is_on_user_scale_) at = model.unconstrain(at.point);
      out[i] = evaluator_.log_density(at.point) - at.log_jacobian - log_evidence_;
    } catch (const std::exception&) {
      out[i] = -infinity;  // outside a constraint
    }
    if (std::isfinite(out[i])) continue;
    // Overflow far beyond all the mass is no sign that the support ends there.
    const double x = points(i, 0);
    const bool is_overflow =
        dimension() == 1 && (x < line_marks_.front() || x > line_marks_.back());
    out[i] = is_overflow ? -1e100 : -infinity;
  }
}

}  // namespace divfit
