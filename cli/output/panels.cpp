#include "cli/output/panels.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cli/output/series.hpp"
#include "divfit/distributions/marginal.hpp"

namespace divfit::cli {
namespace {

double tallest(const Series& series) {
  double most = 0;
  for (const double y : series.y) most = std::isfinite(y) ? std::max(most, y) : most;
  return most;
}

// A collapsed component must not flatten the target.
Range height_range(const std::vector<Series>& all) {
  double most = 0;
  for (const Series& series : all) most = std::max(most, tallest(series));
  if (tallest(all[0]) > 0) most = std::min(most, 3 * tallest(all[0]));
  return {0, most > 0 ? 1.06 * most : 1};
}

Series masses_at(const AnyDistribution& distribution, const std::vector<double>& values) {
  const auto* samples = distribution.get_if<Samples>();
  const AnyDistribution masses = samples != nullptr ? samples->to_table() : distribution;
  Series series{.x = values};
  for (const double value : values) series.y.push_back(std::exp(masses->log_density(value)));
  return series;
}

Index histogram_bins(const Distribution& distribution) {
  const auto* samples = dynamic_cast<const Samples*>(&distribution);
  if (samples == nullptr) return 60;
  return std::clamp<Index>(std::lround(3 * std::cbrt(1 / samples->weights().squaredNorm())), 6, 80);
}

}  // namespace

Scene::Scene(const Outcome& outcome, std::size_t most_fits) : outcome_(outcome), labels_{""} {
  if (outcome.target) {
    layers_.push_back({0, outcome.target->raw});
    labels_[0] = "target";
  } else if (const PosteriorFit& best = *outcome.entries[0].posterior; best.corrected()) {
    const WeightedDraws& draws = best.weighted_draws;
    const Matrix values = constrain_rows(outcome.posterior->model(), draws.points);
    if (values.allFinite()) {
      layers_.push_back({0, Samples(values, draws.weights)});
      labels_[0] = "posterior (weighted draws)";
    }
  }
  for (const Entry& entry : outcome.entries) {
    if (labels_.size() > most_fits) break;
    const int role = static_cast<int>(labels_.size());
    labels_.emplace_back();
    if (!entry.posterior) {
      if (entry.fit.status == Status::failed) continue;
      layers_.push_back({role, entry.fit.distribution});
    } else {
      if (!is_worth_saving(entry.fit)) continue;
      const Matrix values = entry.posterior->approximate_draws(4000);
      if (!values.allFinite()) continue;
      layers_.push_back({role, Samples(values)});
    }
    labels_.back() = entry.label;
  }
}

std::vector<Scene::Layer> Scene::projected(const std::vector<Index>& axes) const {
  std::vector<Layer> layers = layers_;
  for (Layer& layer : layers) layer.distribution = divfit::marginal(layer.distribution, axes);
  return layers;
}

// The first layer's bulk, and as much of the others' as lies near it.
Range Scene::view_of(const std::vector<Layer>& layers) {
  Range first = bulk(layers[0].distribution);
  if (first.width() == 0) first = {first.lower - 1, first.upper + 1};
  Range view = first;
  for (std::size_t k = 1; k < layers.size(); ++k) {
    const Range other = bulk(layers[k].distribution);
    view = {std::min(view.lower, std::max(other.lower, first.at(-0.5))),
            std::max(view.upper, std::min(other.upper, first.at(1.5)))};
  }
  return {view.at(-0.04), view.at(1.04)};
}

Panel Scene::marginal(Index axis) const {
  const std::vector<Layer> layers = projected({axis});
  Panel panel{outcome_.coordinate_name(axis), "density", view_of(layers)};

  std::vector<double> values;
  const bool is_discrete = std::ranges::all_of(layers, [&](const Layer& layer) {
    const auto atoms = atoms_within(layer.distribution, panel.x);
    if (atoms) values.append_range(*atoms);
    return atoms.has_value();
  });
  if (is_discrete) {
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    double gap = values.size() > 1 ? infinity : 1;
    for (std::size_t k = 1; k < values.size(); ++k) gap = std::min(gap, values[k] - values[k - 1]);
    panel.x = {values.front() - 0.6 * gap, values.back() + 0.6 * gap};
    panel.y_label = "probability";
    panel.has_whole_x = std::ranges::all_of(values, [](double x) { return x == std::floor(x); });
    for (const auto& [role, distribution] : layers) {
      Series& series = panel.series.emplace_back(masses_at(distribution, values));
      series.role = role;
      series.mark = role == 0 ? Mark::bars : Mark::markers;
      series.width = std::max(0.8 * gap, panel.x.width() / 200);
    }
  } else {
    for (const auto& [role, distribution] : layers) {
      const Kind kind = distribution->kind();
      const bool is_smooth = kind == Kind::continuous || (kind == Kind::sampled && role > 0);
      Series& series = panel.series.emplace_back(
          is_smooth ? curve(distribution, panel.x)
                    : histogram(distribution, panel.x, histogram_bins(distribution)));
      series.role = role;
      series.mark = role > 0 ? Mark::line : is_smooth ? Mark::area : Mark::bars;
    }
  }
  panel.y = height_range(panel.series);
  return panel;
}

Panel Scene::pair(Index first, Index second) const {
  Panel panel{outcome_.coordinate_name(first), outcome_.coordinate_name(second),
              view_of(projected({first})), view_of(projected({second}))};
  for (const auto& [role, distribution] : projected({first, second})) {
    const auto* samples = distribution.get_if<Samples>();
    panel.series.push_back(role == 0 && samples != nullptr
                               ? scatter(*samples)
                               : contours(distribution, panel.x, panel.y));
    panel.series.back().role = role;
  }
  return panel;
}

// A posterior's scalars come first, since they usually matter more than one entry of a vector.
std::vector<Index> Scene::first_axes(Index most) const {
  if (layers_.empty()) return {};
  std::vector<Index> axes(layers_[0].distribution->dimension());
  std::ranges::iota(axes, 0);
  std::ranges::stable_partition(axes, [&](Index axis) {
    return !outcome_.posterior || !outcome_.coordinate_name(axis).ends_with(']');
  });
  axes.resize(std::min(most, std::ssize(axes)));
  std::erase_if(axes, [&](Index axis) { return !varies(axis); });
  return axes;
}

std::vector<Panel> Scene::marginals(Index most) const {
  std::vector<Panel> panels;
  for (const Index axis : first_axes(most)) panels.push_back(marginal(axis));
  return panels;
}

std::vector<Panel> Scene::pairs(Index most_coordinates) const {
  const std::vector<Index> axes = first_axes(most_coordinates);
  std::vector<Panel> panels;
  for (std::size_t second = 1; second < axes.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first)
      panels.push_back(pair(axes[first], axes[second]));
  }
  return panels;
}

// A constant, such as a derived quantity, cannot be smoothed, and doubles may not resolve a view.
bool Scene::varies(Index axis) const {
  const std::vector<Layer> layers = projected({axis});
  const Range view = view_of(layers);
  if (!std::isfinite(view.width()) || !(view.width() > 1e-12 * std::abs(view.upper) + 1e-300))
    return false;
  return std::ranges::all_of(layers, [](const Layer& layer) {
    const Distribution& values = layer.distribution;
    return layer.role == 0 || values.kind() != Kind::sampled || values.variances()[0] > 0;
  });
}

std::vector<Panel> trace_panels(const Outcome& outcome, std::size_t most_fits) {
  std::vector<Panel> panels;
  for (std::size_t k = 0; k < std::min(most_fits, outcome.entries.size()); ++k) {
    const std::vector<Progress>& trace = outcome.entries[k].fit.trace;
    Series series{.role = static_cast<int>(k + 1)};
    for (std::size_t i = 0; i < trace.size(); i += 1 + trace.size() / 2000) {
      if (!std::isfinite(trace[i].objective)) continue;
      series.x.push_back(static_cast<double>(trace[i].iteration));
      series.y.push_back(trace[i].objective);
    }
    if (series.x.size() < 2) continue;
    // The first steps may be so far off that they would hide the rest.
    const Samples heights = Samples::of(series.y);
    const Range usual{heights.quantile(0), heights.quantile(0.8)};
    const double margin = 1e-4 * std::abs(usual.lower) + 1e-12;
    const Range shown{usual.lower - margin,
                      std::min(heights.quantile(1), usual.at(50) + 1e4 * margin) + margin};
    panels.push_back({"iteration",
                      outcome.posterior ? "negative ELBO" : "objective",
                      {0, std::max(series.x.back(), 1.0)},
                      {shown.at(-0.05), shown.at(1.05)},
                      true,
                      {series}});
  }
  return panels;
}

}  // namespace divfit::cli
