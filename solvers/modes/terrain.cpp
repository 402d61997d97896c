#include "solvers/modes/terrain.hpp"

#include <algorithm>

#include "lib/core/parallel.hpp"
#include "solvers/minimiser/minimise.hpp"

namespace divfit {

Site Terrain::visit(const VectorView& point) {
  charge(1);
  Site site{point, -infinity, Vector(dimension())};
  site.log_density = evaluator_.log_density(point, site.gradient);
  return site;
}

Vector Terrain::heights(const MatrixView& points) {
  charge(points.rows());
  return evaluator_.log_densities(points);
}

Vector Terrain::heights(const MatrixView& points, MatrixOut gradients) {
  charge(points.rows());
  return evaluator_.log_densities(points, gradients);
}

double Terrain::height(const VectorView& point) {
  charge(1);
  return evaluator_.log_density(point);
}

Site Terrain::ascend(const Site& start, const Whitening& shape, const Ascent& ascent) {
  const double slope = shape.whiten_gradient(start.gradient).lpNorm<Eigen::Infinity>();
  if (slope == 0) return start;
  // Ceres first steps by the gradient, cut to length 1. In these units that is a Newton step.
  const double length = std::min(slope, ascent.reach);
  const double nats = length * slope;

  Site best = start;
  bool done = false;
  const auto cost = [&](const VectorView& y, VectorOut gradient) {
    const Site site = y.isZero(0) ? start : visit(start.point + length * shape.step(y));
    if (site.log_density > best.log_density) {
      best = site;
      done = done || (ascent.is_done && ascent.is_done(best));
    }
    done = done || exhausted();
    gradient = shape.whiten_gradient(site.gradient) * (-length / nats);
    return (start.log_density - site.log_density) / nats;
  };
  minimise(cost, Vector::Zero(dimension()),
           {.max_iterations = ascent.iterations,
            .cost_tolerance = ascent.tolerance / nats,
            .gradient_tolerance = 0,
            .is_done = [&] { return done; }});
  return best;
}

void Terrain::for_each(Index count, const std::function<void(Index)>& task) {
  if (evaluator_.model().thread_safe() && !budget_.is_limited()) return parallel_for(count, task);
  for (Index i = 0; i < count; ++i) task(i);
}

void Terrain::charge(Index count) {
  evaluations_ += count;
  budget_.count_evaluations(count);
}

}  // namespace divfit
