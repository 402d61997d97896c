#include "divfit/elbo/weighted_draws.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ostream>
#include <utility>

#include "divfit/core/limits.hpp"
#include "divfit/core/random.hpp"
#include "lib/core/checks.hpp"
#include "lib/core/parallel.hpp"
#include "lib/numerics/rows.hpp"
#include "lib/sampling/resampling.hpp"

namespace divfit {
namespace {

constexpr std::array summary_levels{0.05, 0.5, 0.95};

// A histogram finds the bin that holds each quantile, so only that bin is sorted. By Cantelli's
// inequality the three quantiles lie within five standard deviations of the mean.
std::array<double, 3> weighted_quantiles(const VectorView& values, const Vector& weights,
                                         double mean, double sd) {
  const Index bins = std::min<Index>(values.size() / 2 + 1, 4096);
  const double per_unit = bins / (10 * sd);
  const bool can_bin = std::isfinite(mean) && std::isfinite(per_unit) && per_unit > 0;
  std::vector<int> bin_of(values.size(), 0);
  std::vector<double> masses(bins, 0.0);
  for (Index i = 0; i < values.size(); ++i) {
    if (weights[i] == 0) continue;
    const double position = can_bin ? (values[i] - mean) * per_unit + 0.5 * bins : 0;
    bin_of[i] = static_cast<int>(std::clamp(position, 0.0, bins - 1.0));
    masses[bin_of[i]] += weights[i];
  }

  std::array<double, 3> quantiles{};
  std::vector<std::pair<double, double>> members;
  for (std::size_t level = 0; level < quantiles.size(); ++level) {
    double remaining = summary_levels[level];
    int bin = 0;
    while (bin + 1 < bins && masses[bin] < remaining) remaining -= masses[bin++];
    members.clear();
    for (Index i = 0; i < values.size(); ++i) {
      if (bin_of[i] == bin && weights[i] > 0) members.emplace_back(values[i], weights[i]);
    }
    std::ranges::sort(members);
    for (const auto& [value, weight] : members) {
      quantiles[level] = value;
      remaining -= weight;
      if (remaining <= 0) break;
    }
  }
  return quantiles;
}

ParameterSummary summarise_column(const VectorView& column, const Vector& weights) {
  // A draw of no weight may have overflowed on the user's scale.
  const Vector values = (weights.array() > 0).select(column, 0);
  const double mean = values.dot(weights);
  if (values.hasNaN()) return {"", mean, mean, mean, mean, mean};
  const double sd = std::sqrt(((values.array() - mean).square() * weights.array()).sum());
  const auto [q05, median, q95] = weighted_quantiles(values, weights, mean, sd);
  return {"", mean, sd, q05, median, q95};
}

}  // namespace

Matrix constrain_rows(const Model& model, const MatrixView& points) {
  require_size("constrain_rows: each point", points.cols(), model.dimension());
  Matrix values(points.rows(), std::ssize(model.names()));
  const Index block = model.thread_safe() ? 256 : std::max<Index>(points.rows(), 1);
  for_blocks(points.rows(), block, [&](Index begin, Index size) {
    Vector point;
    for (Index row = begin; row < begin + size; ++row) {
      point = points.row(row);
      try {
        values.row(row) = model.constrain(point);
      } catch (const std::exception&) {
        values.row(row).setConstant(std::nan(""));
      }
    }
  });
  return values;
}

std::vector<ParameterSummary> summarise(const MatrixView& values, const VectorView& weights,
                                        const std::vector<std::string>& names) {
  require_size("summarise: weights", weights.size(), values.rows());
  require_size("summarise: names", std::ssize(names), values.cols());
  require_non_negative("summarise: weights", weights);
  require_positive("summarise: the sum of the weights", weights.sum());
  const Vector shares = weights / weights.sum();
  std::vector<ParameterSummary> summaries(names.size());
  for_blocks(values.cols(), 1 + 16'384 / values.rows(), [&](Index begin, Index size) {
    for (Index j = begin; j < begin + size; ++j) {
      summaries[j] = summarise_column(values.col(j), shares);
      summaries[j].name = names[j];
    }
  });
  return summaries;
}

bool can_resample(const WeightedDraws& draws, Index count) {
  return draws.reliable && 2 * draws.effective_sample_size >= count;
}

Matrix resample(const WeightedDraws& draws, Index count, std::uint64_t seed) {
  require_count("resample: count", count, 0,
                limits::entries / std::max<Index>(draws.points.cols(), 1));
  if (!can_resample(draws, count)) {
    reject(
        "resample: count is {}, but the weighted draws are {}worth {:.0f} independent ones, so the "
        "result would be copies of a few",
        count, draws.reliable ? "" : "unreliable and ", draws.effective_sample_size);
  }
  require_size("resample: weights", draws.weights.size(), draws.points.rows());
  require_non_negative("resample: weights", draws.weights);
  require_positive("resample: the sum of the weights", draws.weights.sum());
  Random random(seed, 0x7e5a);
  std::vector<Index> choices = systematic_choices(draws.weights, count, random);
  random.shuffle(choices);
  return take_rows(draws.points, choices);
}

std::ostream& operator<<(std::ostream& out, const std::vector<ParameterSummary>& summaries) {
  std::size_t width = 9;
  for (const auto& summary : summaries) width = std::max(width, summary.name.size());
  out << fmt::format("{:<{}} {:>11} {:>11} {:>11} {:>11} {:>11}\n", "parameter", width, "mean",
                     "sd", "5%", "50%", "95%");
  for (const auto& [name, mean, sd, q05, median, q95] : summaries) {
    out << fmt::format("{:<{}} {:>11.5g} {:>11.4g} {:>11.5g} {:>11.5g} {:>11.5g}\n", name, width,
                       mean, sd, q05, median, q95);
  }
  return out;
}

}  // namespace divfit
