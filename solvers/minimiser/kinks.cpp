#include "solvers/minimiser/kinks.hpp"

#include <cmath>

#include "lib/numerics/linear_algebra.hpp"

namespace divfit {
namespace {

// A point along `direction` that is lower, and where the slope has risen by half or changed sign.
std::optional<Minimum> weak_wolfe_step(const CostFunction& cost, const Minimum& from,
                                       const Vector& direction) {
  const double slope = from.gradient.dot(direction);
  Minimum trial = from;
  double too_short = 0;
  double too_long = infinity;
  double step = 1;
  for (int attempt = 0; attempt < 40 && slope < 0; ++attempt) {
    trial.point = from.point + step * direction;
    trial.cost = cost(trial.point, trial.gradient);
    const bool is_lower =
        trial.cost < from.cost + 1e-4 * step * slope && trial.gradient.allFinite();
    if (is_lower && trial.gradient.dot(direction) > 0.5 * slope) return trial;
    (is_lower ? too_short : too_long) = step;
    step = too_long < infinity ? (too_short + too_long) / 2 : 2 * step;
  }
  return std::nullopt;
}

}  // namespace

Minimum follow_kinks(const CostFunction& cost, Minimum from, const MinimiseOptions& options) {
  const Index size = from.point.size();
  // A point exactly on a crease gives a line search no room, so begin just off it.
  Minimum at = from;
  at.point.array() += 1e-4;
  at.cost = cost(at.point, at.gradient);
  if (!std::isfinite(at.cost) || !at.gradient.allFinite()) return from;

  Matrix inverse = 0.01 * Matrix::Identity(size, size);
  for (int iteration = 0, idle = 0; iteration < options.max_iterations && idle < 2 * size + 4;
       ++iteration) {
    const std::optional<Minimum> next = weak_wolfe_step(cost, at, -multiply(inverse, at.gradient));
    if (!next) break;
    const Vector moved = next->point - at.point;
    const Vector turned = next->gradient - at.gradient;
    const double curvature = moved.dot(turned);
    const Matrix shear = Matrix::Identity(size, size) - multiply_a_bt(moved, turned) / curvature;
    inverse =
        multiply_a_bt(multiply(shear, inverse), shear) + multiply_a_bt(moved, moved) / curvature;
    idle = at.cost - next->cost <= options.cost_tolerance ? idle + 1 : 0;
    at = *next;
    if (options.on_iteration && !options.on_iteration(at.cost)) break;
  }
  return at.cost < from.cost ? at : from;
}

}  // namespace divfit
