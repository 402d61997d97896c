#include "cli/output/series.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "divfit/distributions/kernel_density.hpp"
#include "divfit/distributions/mixture.hpp"

namespace divfit::cli {
namespace {

AnyDistribution with_density(const AnyDistribution& distribution) {
  const auto* samples = distribution.get_if<Samples>();
  return samples != nullptr ? KernelDensity(*samples) : distribution;
}

// About `most` evenly spaced rows, which spares a picture from sorting them all.
Samples thinned(const Samples& samples, Index most) {
  if (samples.size() <= most) return samples;
  if (samples.is_weighted()) return Samples(samples.draws(most));
  const auto rows = Eigen::seqN(0, most, samples.size() / most);
  return Samples(samples.points()(rows, Eigen::indexing::all));
}

bool lies_on_integers(const Distribution& distribution) {
  if (const auto* samples = dynamic_cast<const Samples*>(&distribution)) {
    return samples->is_integer_valued();
  }
  const auto* table = dynamic_cast<const Table*>(&distribution);
  if (table == nullptr) return distribution.kind() == Kind::discrete;
  return table->is_indexed() || Samples::of(table->values()).is_integer_valued();
}

// Marching squares: joins the places where the level crosses the sides of each cell.
void add_contour(const Matrix& grid, const Vector& heights, Index side, double level,
                 Series& series) {
  for (Index cell = 0; cell < side * (side - 1); ++cell) {
    if (cell % side == side - 1) continue;
    const std::array<Index, 5> corners{cell, cell + 1, cell + side + 1, cell + side, cell};
    for (int k = 0, crossings = 0; k < 4; ++k) {
      const Index from = corners[k];
      const Index to = corners[k + 1];
      if ((heights[from] < level) == (heights[to] < level)) continue;
      const double along = (level - heights[from]) / (heights[to] - heights[from]);
      const double share = std::isfinite(heights[to] - heights[from]) ? along : 0.5;
      series.x.push_back(std::lerp(grid(from, 0), grid(to, 0), share));
      series.y.push_back(std::lerp(grid(from, 1), grid(to, 1), share));
      if (++crossings % 2 == 1) continue;
      series.x.push_back(NAN);
      series.y.push_back(NAN);
    }
  }
}

}  // namespace

Range bulk(const Distribution& distribution) {
  const auto* samples = dynamic_cast<const Samples*>(&distribution);
  if (samples != nullptr && samples->size() > 20'000) return bulk(thinned(*samples, 20'000));
  const Range core{distribution.quantile(0.02), distribution.quantile(0.98)};
  const Range most{distribution.quantile(0.0005), distribution.quantile(0.9995)};
  if (core.width() == 0) return most;
  return {std::max(most.lower, core.at(-0.75)), std::min(most.upper, core.at(1.75))};
}

std::optional<std::vector<double>> atoms_within(const Distribution& distribution, Range view) {
  constexpr Index most_atoms = 60;
  if (distribution.kind() == Kind::continuous) return std::nullopt;
  std::vector<double> values;
  for (const auto& [weight, part] : parts_of(distribution)) {
    if (lies_on_integers(*part) && view.width() <= most_atoms) {
      for (Index k = 0; std::ceil(view.lower) + k <= view.upper && k <= most_atoms; ++k) {
        values.push_back(std::ceil(view.lower) + k);
      }
    } else if (const auto* table = dynamic_cast<const Table*>(part);
               table && table->size() <= most_atoms) {
      for (const double value : table->values()) values.push_back(value);
    } else {
      return std::nullopt;
    }
  }
  return values;
}

Series curve(const AnyDistribution& distribution, Range view) {
  const AnyDistribution smooth = with_density(distribution);
  Series series;
  for (int k = 0; k <= 400; ++k) series.x.push_back(view.at(k / 400.0));
  // A narrow peak or an edge would fall between evenly spaced points.
  const std::vector<double> landmarks = smooth->landmarks(0);
  for (const double x : landmarks.size() <= 200 ? landmarks : std::vector<double>()) {
    if (x <= view.lower || x >= view.upper) continue;
    series.x.insert(series.x.end(), {x - 1e-4 * view.width(), x + 1e-4 * view.width()});
  }
  std::ranges::sort(series.x);
  const Vector logs = smooth->log_densities(Numbers(series.x).values);
  for (const double log_density : logs) series.y.push_back(std::exp(log_density));
  return series;
}

Series contours(const AnyDistribution& distribution, Range across, Range up) {
  constexpr Index side = 56;
  constexpr Index draw_count = 1000;
  const AnyDistribution smooth = with_density(distribution);
  Matrix grid(side * side, 2);
  for (Index i = 0; i < grid.rows(); ++i) {
    const auto [row, column] = std::div(i, side);
    grid.row(i) << across.at(column / (side - 1.0)), up.at(row / (side - 1.0));
  }
  const Vector heights = smooth->log_densities(grid);
  const Samples levels = Samples::of(smooth->log_densities(smooth->draws(draw_count)));
  Series series;
  for (const double outside : {0.1, 0.5}) {
    add_contour(grid, heights, side, levels.quantile(outside) - 1e-9, series);
  }
  return series;
}

Series histogram(const Distribution& distribution, Range view, Index bins) {
  // Cells of unequal numbers of integers would show false ripples.
  const bool is_whole = lies_on_integers(distribution);
  const Bounds bounds = distribution.bounds();
  if (!is_whole && bounds.lower[0] < bounds.upper[0]) {
    // So would a cell that straddles an edge, such as 0 for a positive parameter.
    const Range inside{std::max(view.lower, bounds.lower[0]),
                       std::min(view.upper, bounds.upper[0] + 1e-6 * view.width())};
    if (inside.width() > view.width() / 100) view = inside;
  }
  const double width = is_whole ? std::ceil(view.width() / bins) : view.width() / bins;
  const double start = is_whole ? std::floor(view.lower) - 0.5 : view.lower;
  if (is_whole) bins = static_cast<Index>((view.upper - start) / width) + 1;
  Series series{.mark = Mark::bars, .y = std::vector<double>(bins), .width = width};
  const auto* samples = dynamic_cast<const Samples*>(&distribution);
  for (Index k = 0; k < bins; ++k) {
    const double left = start + k * width;
    series.x.push_back(left + width / 2);
    if (samples == nullptr)
      series.y[k] = (distribution.cdf(left + width) - distribution.cdf(left)) / width;
  }
  if (samples == nullptr) return series;
  const Matrix& points = samples->points();
  const Vector& weights = samples->weights();
  for (Index i = 0; i < points.rows(); ++i) {
    const double cell = (points(i, 0) - start) / width;
    if (cell >= 0 && cell < bins) series.y[static_cast<Index>(cell)] += weights[i] / width;
  }
  return series;
}

Series scatter(const Samples& samples) {
  constexpr Index most_dots = 1000;
  const Matrix points =
      samples.is_weighted() ? samples.draws(most_dots) : thinned(samples, most_dots).points();
  return {.mark = Mark::dots,
          .x = {points.col(0).begin(), points.col(0).end()},
          .y = {points.col(1).begin(), points.col(1).end()}};
}

}  // namespace divfit::cli
