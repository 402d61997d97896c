#include "lib/nodes/integer_groups.hpp"

#include <algorithm>
#include <cmath>

#include "divfit/distributions/mixture.hpp"
#include "divfit/distributions/table.hpp"

namespace divfit {
namespace {

// The first integer of each run, and the one after the last run.
std::vector<double> run_starts(const Distribution& part, Index count) {
  std::vector<double> starts;
  if (!spans_many_integers(&part)) {
    const Matrix values = part.atoms().points;
    for (const double value : values.reshaped())
      starts.insert(starts.end(), {std::floor(value), std::floor(value) + 1});
    return starts;
  }
  const double reach = 12 * std::sqrt(part.variances()[0]);
  const double first = std::max(part.bounds().lower[0], std::floor(part.mean()[0] - reach));
  const double end = std::min(part.bounds().upper[0], std::ceil(part.mean()[0] + reach)) + 1;
  // A run of odd length has an integer at its centre.
  const double length = 1 + 2 * std::floor((end - first) / count / 2);
  for (Index i = 0; first + i * length < end; ++i) starts.push_back(first + i * length);
  starts.push_back(end);
  return starts;
}

}  // namespace

bool spans_many_integers(const Distribution* part) {
  return part->kind() == Kind::discrete && !dynamic_cast<const Table*>(part) &&
         part->variances()[0] > 50 * 50;
}

std::optional<Nodes> integer_groups(const std::vector<const Distribution*>& distributions,
                                    Index count) {
  if (distributions.front()->kind() != Kind::discrete) return std::nullopt;
  std::vector<const Distribution*> parts;
  for (const Distribution* whole : distributions) {
    for (const WeightedPart& part : parts_of(*whole)) parts.push_back(part.distribution);
  }
  if (std::ranges::none_of(parts, spans_many_integers)) return std::nullopt;

  std::vector<double> starts;
  for (const Distribution* part : parts) {
    const std::vector<double> own = run_starts(*part, count);
    const auto added = starts.insert(starts.end(), own.begin(), own.end());
    std::inplace_merge(starts.begin(), added, starts.end());
  }
  const Index runs = std::unique(starts.begin(), starts.end()) - starts.begin() - 1;
  const Eigen::Map<const Eigen::ArrayXd> edges(starts.data(), runs + 1);
  const Eigen::ArrayXd lengths = edges.tail(runs) - edges.head(runs);
  const Rule rule = lengths.maxCoeff() == 1 ? Rule::exact_sum : Rule::quadrature;
  return Nodes{edges.head(runs) + (lengths / 2).floor(), lengths.log(), rule};
}

}  // namespace divfit
