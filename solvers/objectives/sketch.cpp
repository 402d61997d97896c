#include "solvers/objectives/sketch.hpp"

#include <bit>
#include <cmath>
#include <numbers>

#include "divfit/shards/sharded_samples.hpp"
#include "lib/core/checks.hpp"
#include "lib/distributions/conversions.hpp"
#include "lib/nodes/integer_groups.hpp"

namespace divfit {
namespace {

// Groups are narrower in both tails, where atoms lie further apart.
Samples merge_neighbours(const Atoms& atoms, Index count) {
  Vector sums = Vector::Zero(count);
  Vector masses = Vector::Zero(count);
  Vector firsts = Vector::Zero(count);
  double below = 0;
  Index group = -1;
  double group_end = 0;
  for (Index i = 0; i < atoms.masses.size(); ++i) {
    const double x = atoms.points(i, 0);
    if (below >= group_end && group + 1 < count) {
      firsts[++group] = x;
      group_end = 0.5 - 0.5 * std::cos(std::numbers::pi * (group + 1) / count);
    }
    sums[group] += atoms.masses[i] * (x - firsts[group]);
    masses[group] += atoms.masses[i];
    below += atoms.masses[i];
  }
  const Vector means = firsts + sums.cwiseQuotient(masses.cwiseMax(1e-300));
  return Samples::of(means.head(group + 1), masses.head(group + 1));
}

// One row from each of `count` equal slices of the weight. `samples` hold the weight from `from` to
// `to`; slices outside that are left as zeros.
Matrix draw_evenly(const Samples& samples, Index count, std::uint64_t seed, double from,
                   double to) {
  Random random(seed, 0x5e7c4);
  Matrix picked = Matrix::Zero(count, samples.dimension());
  Index row = 0;
  double reached = samples.weights()[0];
  for (Index i = 0; i < count; ++i) {
    const double wanted = (i + random.uniform()) / count;
    if (wanted <= from || wanted > to) continue;
    while (reached < (wanted - from) / (to - from) && row + 1 < samples.size())
      reached += samples.weights()[++row];
    picked.row(i) = samples.points().row(row);
  }
  return picked;
}

Samples sketch_shards(const ShardedSamples& shards, Index count, std::uint64_t seed) {
  if (shards.size() <= count) return Samples(shards.ranks().stack(shards.own().points()));
  const auto total = static_cast<double>(shards.size());
  Matrix picked = draw_evenly(shards.own(), count, seed, shards.offset() / total,
                              (shards.offset() + shards.own().size()) / total);
  shards.ranks().sum(Eigen::Map<Vector>(picked.data(), picked.size()));
  return Samples(std::move(picked));
}

}  // namespace

Nodes own_nodes(const Distribution& distribution, Index count, std::uint64_t seed) {
  if (auto groups = integer_groups({&distribution}, std::max<Index>(count, 512)))
    return *std::move(groups);
  Nodes nodes = distribution.dimension() > 1 ? quasi_random_cover({&distribution}, count, seed)
                                             : cover({&distribution}, 0, seed);
  if (nodes.rule == Rule::quadrature && nodes.points.rows() < count) {
    const auto shortfall = static_cast<std::size_t>((count - 1) / nodes.points.rows());
    nodes = cover({&distribution}, std::bit_width(shortfall), seed);
  }
  const Vector log_masses = distribution.log_densities(nodes.points) + nodes.log_volumes;
  Index kept = 0;
  for (Index i = 0; i < log_masses.size(); ++i) {
    if (log_masses[i] < -50 || !std::isfinite(log_masses[i])) continue;
    nodes.points.row(kept) = nodes.points.row(i);
    nodes.log_volumes[kept++] = nodes.log_volumes[i];
  }
  if (kept == 0) reject("{} has its mass within the spacing of doubles", distribution.describe());
  nodes.points.conservativeResize(kept, Eigen::NoChange);
  nodes.log_volumes.conservativeResize(kept);
  return nodes;
}

Samples sketch(const Distribution& distribution, Index count, std::uint64_t seed) {
  if (distribution.kind() == Kind::continuous) {
    Nodes nodes = own_nodes(distribution, count, seed);
    Vector masses = nodes.masses(distribution);
    return {std::move(nodes.points), std::move(masses)};
  }
  if (const auto* shards = dynamic_cast<const ShardedSamples*>(&distribution))
    return sketch_shards(*shards, count, seed);
  const auto* samples = dynamic_cast<const Samples*>(&distribution);
  if (!samples) return merged(distribution, count);
  return samples->size() <= count ? *samples : Samples(draw_evenly(*samples, count, seed, 0, 1));
}

Samples merged(const Distribution& line, Index count) {
  Atoms atoms = line.atoms();
  if (atoms.masses.size() > count) return merge_neighbours(atoms, count);
  return as_samples(std::move(atoms));
}

}  // namespace divfit
