#include "lib/nodes/panels.hpp"

#include <algorithm>
#include <boost/math/quadrature/gauss.hpp>
#include <cmath>

#include "divfit/distributions/mixture.hpp"

namespace divfit {

std::vector<double> merged_landmarks(const std::vector<const Distribution*>& distributions,
                                     Index coordinate) {
  // A mark may be dropped if a kept one lies within `slack` below it.
  struct Mark {
    double at;
    double slack;
  };
  std::vector<Mark> marks;
  for (const Distribution* whole : distributions) {
    for (const auto [weight, part] : parts_of(*whole)) {
      const std::vector<double> own = part->landmarks(coordinate);
      for (std::size_t i = 0; i < own.size(); ++i) {
        const bool is_end = i == 0 || i + 1 == own.size();
        const double gap = is_end ? 0 : std::min(own[i] - own[i - 1], own[i + 1] - own[i]);
        marks.push_back({own[i], 0.4 * gap});
      }
    }
  }
  std::ranges::sort(marks, {}, &Mark::at);
  std::vector<double> kept;
  for (const auto [at, slack] : marks) {
    if (kept.empty() || at - kept.back() > slack) kept.push_back(at);
  }
  return kept;
}

LineRule panel_rule(const std::vector<double>& marks, int resolution) {
  using Gauss = boost::math::quadrature::gauss<double, 8>;
  constexpr Index half = 4;
  const Index pieces = Index{1} << resolution;
  const Index count = (std::ssize(marks) - 1) * pieces * 2 * half;
  LineRule rule{Vector(count), Vector(count)};
  Index at = 0;
  for (std::size_t gap = 1; gap < marks.size(); ++gap) {
    const double radius = (marks[gap] - marks[gap - 1]) / (2 * pieces);
    for (Index piece = 0; piece < pieces; ++piece, at += 2 * half) {
      const double centre = marks[gap - 1] + (2 * piece + 1) * radius;
      for (Index i = 0; i < half; ++i) {
        rule.points[at + half - 1 - i] = centre - radius * Gauss::abscissa()[i];
        rule.points[at + half + i] = centre + radius * Gauss::abscissa()[i];
        rule.weights[at + half - 1 - i] = rule.weights[at + half + i] =
            radius * Gauss::weights()[i];
      }
    }
    // Rounding must not put a node on a mark, where a density may have no bound.
    auto points = rule.points.segment(at - pieces * 2 * half, pieces * 2 * half);
    points = points.cwiseMax(std::nextafter(marks[gap - 1], infinity))
                 .cwiseMin(std::nextafter(marks[gap], -infinity));
  }
  // The first gap may be too narrow to have an inside.
  rule.points = rule.points.cwiseMax(std::nextafter(marks.front(), infinity));
  return rule;
}

}  // namespace divfit
