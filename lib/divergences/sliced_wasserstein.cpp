#include "divfit/divergences/sliced_wasserstein.hpp"

#include <algorithm>
#include <cmath>

#include "divfit/distributions/samples.hpp"
#include "lib/core/checks.hpp"
#include "lib/core/parallel.hpp"
#include "lib/divergences/estimates.hpp"
#include "lib/nodes/sobol.hpp"
#include "lib/numerics/linear_algebra.hpp"
#include "lib/transport/line_transport.hpp"
#include "lib/transport/problem.hpp"

namespace divfit {
namespace {

constexpr Index slice_replicates = 8;

// Unit columns, each uniform on the sphere. Orthogonal runs of them even out the mean.
Matrix slice_directions(Index dimension, Index count, Random& random) {
  Matrix directions = random.normals(dimension, count);
  const Index run = std::min<Index>(dimension, 32);
  for (Index j = 0; j < count; ++j) {
    for (Index k = j - j % run; k < j; ++k)
      directions.col(j) -= directions.col(k).dot(directions.col(j)) * directions.col(k);
    directions.col(j).normalize();
  }
  return directions;
}

// Two densities are drawn from the same uniforms, so that equal ones are at distance 0.
Samples cloud_of(const Distribution& distribution, std::uint64_t seed) {
  if (const auto* samples = dynamic_cast<const Samples*>(&distribution)) return *samples;
  if (distribution.kind() != Kind::continuous) {
    Atoms atoms = distribution.atoms();
    return {std::move(atoms.points), std::move(atoms.masses)};
  }
  const Index count = distribution.dimension() <= 256     ? 8192
                      : distribution.dimension() <= 16384 ? 1024
                                                          : 64;
  return Samples(distribution.from_unit_cube(sobol_points(count, distribution.dimension(), seed)));
}

Vector distances_along(const Matrix& directions, const Samples& p, const Samples& q, double order) {
  Vector distances(directions.cols());
  for_blocks(directions.cols(), 6, [&](Index begin, Index size) {
    const Matrix p_shadows = multiply(p.points(), directions.middleCols(begin, size));
    const Matrix q_shadows = multiply(q.points(), directions.middleCols(begin, size));
    for (Index j = 0; j < size; ++j) {
      distances[begin + j] = line_wasserstein(
          sort_atoms(p_shadows.col(j), p.weights().head(p.is_weighted() ? p.size() : 0)),
          sort_atoms(q_shadows.col(j), q.weights().head(q.is_weighted() ? q.size() : 0)), order);
    }
  });
  return distances;
}

}  // namespace

SlicedWasserstein::SlicedWasserstein(double order, Index directions)
    : order_(order), directions_(directions) {
  require_wasserstein_order(order);
  require_count("SlicedWasserstein: directions", directions, 1, 1'000'000);
}

std::string SlicedWasserstein::name() const {
  return fmt::format("sliced-wasserstein(p={})", order_);
}

Estimate SlicedWasserstein::between(const Distribution& p, const Distribution& q,
                                    const MeasureOptions& options) const {
  if (p.dimension() == 1) return line_wasserstein(p, q, order_);
  const Index each = (directions_ + slice_replicates - 1) / slice_replicates;
  Matrix distances(each, slice_replicates);
  parallel_for(slice_replicates, [&](Index replicate) {
    Random random(options.seed, replicate);
    const std::uint64_t draw_seed = random.bits();
    distances.col(replicate) =
        distances_along(slice_directions(p.dimension(), each, random), cloud_of(p, draw_seed),
                        cloud_of(q, draw_seed), order_);
  });
  const double longest = std::max(distances.maxCoeff(), 1e-300);
  const Vector means = (distances / longest).array().pow(order_).colwise().mean();
  return transformed(mean_of(means, fmt::format("sliced in {} directions", distances.size())),
                     [&](double mean) { return longest * std::pow(mean, 1 / order_); });
}

}  // namespace divfit
