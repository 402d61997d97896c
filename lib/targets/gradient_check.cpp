// Checks a hand-written gradient against central differences. The model's scales are unknown, so
// steps of many sizes are tried, and a gradient is wrong only if a settled difference says so.
#include <algorithm>
#include <cmath>
#include <optional>

#include "divfit/core/random.hpp"
#include "lib/core/checks.hpp"
#include "lib/targets/evaluator.hpp"

namespace divfit {
namespace {

// Past this many coordinates they are checked in groups, so that the cost stays linear.
constexpr Index most_checked_groups = 256;

// The slope along `direction` by differences, if it contradicts `claimed`.
std::optional<double> contradicting_slope(Evaluator& evaluator, const VectorView& point,
                                          double value, const Vector& direction, double claimed) {
  const double reach = std::max(1.0, point.cwiseProduct(direction).cwiseAbs().maxCoeff());
  const auto difference = [&](double step) {
    return (evaluator.log_density(point + step * direction) -
            evaluator.log_density(point - step * direction)) /
           (2 * step);
  };
  std::optional<double> contradiction;
  // The least rounding error of a step that was too short either to confirm the claim or to deny
  // it.
  double resolution = infinity;
  for (const double relative_step : {1e-5, 1e-3, 1e-7, 1e-1, 1e-9, 1e1, 1e-11, 1e3}) {
    const double step = relative_step * reach;
    const double slope = difference(step);
    if (!std::isfinite(slope)) continue;
    const double size = std::max(std::abs(slope), std::abs(claimed));
    const double rounding = 1e-14 * std::abs(value) / step;
    const double miss = std::abs(slope - claimed);
    if (rounding >= 0.01 * size) {
      if (miss <= rounding) resolution = std::min(resolution, rounding);
      continue;
    }
    if (miss <= 1e-3 * size + rounding) return std::nullopt;
    if (!contradiction && std::abs(difference(step / 2) - slope) < 0.1 * miss)
      contradiction = slope;
  }
  // A long step's slope that a shorter one would have seen belongs to some other place.
  if (contradiction && std::abs(*contradiction - claimed) > 2 * resolution) return std::nullopt;
  return contradiction;
}

// False if the point is rejected, and so nothing could be checked.
bool check_gradient_at(Evaluator& evaluator, const VectorView& point) {
  const Index dimension = evaluator.dimension();
  Vector gradient(dimension);
  const double value = evaluator.log_density(point, gradient);
  if (!std::isfinite(value)) return false;

  Random random(0);
  Vector direction(dimension);
  const auto contradiction = [&](Index first, Index size) {
    direction.setZero();
    direction[first] = 1;
    for (Index i = 1; i < size; ++i) direction[first + i] = 0.5 + random.uniform();
    return contradicting_slope(evaluator, point, value, direction, gradient.dot(direction));
  };
  const Index group = (dimension + most_checked_groups - 1) / most_checked_groups;
  for (Index first = 0; first < dimension; first += group) {
    const Index size = std::min(group, dimension - first);
    if (size > 1 && !contradiction(first, size)) continue;
    for (Index i = first; i < first + size; ++i) {
      const auto slope = contradiction(i, 1);
      if (!slope) continue;
      const Model& model = evaluator.model();
      const auto names =
          model.parameters() ? model.parameters()->coordinate_names() : model.names();
      reject(
          "Posterior: the gradient is wrong in coordinate {}{}: it gives {:.6g}, but finite "
          "differences give {:.6g} (both in unconstrained coordinates)",
          i, i < std::ssize(names) ? " (" + names[i] + ")" : "", gradient[i], *slope);
    }
  }
  return true;
}

}  // namespace

void check_gradient(Evaluator& evaluator, const VectorView& point) {
  if (!evaluator.model().automatic_gradient()) check_gradient_at(evaluator, point);
}

void check_gradient(Evaluator& evaluator) {
  if (evaluator.model().automatic_gradient()) return;
  // A random point, since the origin is often a mode or a kink.
  Random random(0);
  for (const double radius : {1.0, 1.0, 0.1, 2.0, 2.0, 0.01, 10.0, 10.0, 1e-4, 100.0}) {
    const Vector point = radius * (2 * random.uniforms(evaluator.dimension(), 1).array() - 1);
    if (check_gradient_at(evaluator, point)) return;
  }
}

}  // namespace divfit
