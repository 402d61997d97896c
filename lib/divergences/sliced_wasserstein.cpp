#include "divfit/divergences/sliced_wasserstein.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "divfit/distributions/samples.hpp"
#include "lib/core/checks.hpp"
#include "lib/core/estimates.hpp"
#include "lib/core/parallel.hpp"
#include "lib/distributions/conversions.hpp"
#include "lib/distributions/gaussian_parts.hpp"
#include "lib/nodes/sobol.hpp"
#include "lib/numerics/linear_algebra.hpp"
#include "lib/transport/bands.hpp"
#include "lib/transport/line_transport.hpp"
#include "lib/transport/problem.hpp"
#include "lib/transport/sorted_atoms.hpp"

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
  if (distribution.kind() != Kind::continuous) return as_samples(distribution.atoms());
  const Index count = distribution.dimension() <= 256     ? 8192
                      : distribution.dimension() <= 16384 ? 1024
                                                          : 64;
  return Samples(distribution.from_unit_cube(sobol_points(count, distribution.dimension(), seed)));
}

// A distribution's projections on each of some directions.
using Projector = std::function<std::vector<SortedAtoms>(const MatrixView& directions)>;

std::vector<SortedAtoms> sort_columns(const Matrix& values, const VectorView& masses) {
  std::vector<SortedAtoms> shadows;
  for (const auto& shadow : values.colwise()) shadows.push_back(sort_atoms(shadow, masses));
  return shadows;
}

// A Gaussian's projection is a Gaussian, so it needs no draws.
Projector gaussians_projector(const std::vector<WeightedPart>& parts) {
  const Index count = std::clamp<Index>(8192 / std::ssize(parts), 64, 2048);
  return [parts, count, normal = normal_bands(count)](const MatrixView& directions) {
    Matrix values(count * parts.size(), directions.cols());
    Vector masses(values.rows());
    for (Index k = 0; k < std::ssize(parts); ++k) {
      const auto& part = dynamic_cast<const Gaussian&>(*parts[k].distribution);
      const Index own = part.form() == Gaussian::Form::full ? 0 : part.dimension();
      Matrix spreads(own + part.factor().cols(), directions.cols());
      spreads.topRows(own) = part.scales().head(own).asDiagonal() * directions.topRows(own);
      spreads.bottomRows(part.factor().cols()) = multiply_at_b(part.factor(), directions);
      values.middleRows(k * count, count) =
          multiply(normal.values, spreads.colwise().stableNorm()).rowwise() +
          multiply_at_b(part.mean(), directions).row(0);
      masses.segment(k * count, count) = parts[k].weight * normal.masses;
    }
    return sort_columns(values, masses);
  };
}

Projector projector_of(const Distribution& distribution, std::uint64_t seed) {
  if (is_made_of_gaussians(distribution)) return gaussians_projector(parts_of(distribution));
  return [cloud = cloud_of(distribution, seed)](const MatrixView& directions) {
    const Matrix values = multiply(cloud.points(), directions);
    const auto masses = cloud.weights().head(cloud.is_weighted() ? cloud.size() : 0);
    return sort_columns(values, masses);
  };
}

Vector distances_along(const Matrix& directions, const Projector& p, const Projector& q,
                       double order) {
  Vector distances(directions.cols());
  for_blocks(directions.cols(), 6, [&](Index begin, Index size) {
    const std::vector<SortedAtoms> p_shadows = p(directions.middleCols(begin, size));
    const std::vector<SortedAtoms> q_shadows = q(directions.middleCols(begin, size));
    for (Index j = 0; j < size; ++j)
      distances[begin + j] = line_wasserstein(p_shadows[j], q_shadows[j], order);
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
        distances_along(slice_directions(p.dimension(), each, random), projector_of(p, draw_seed),
                        projector_of(q, draw_seed), order_);
  });
  const double longest = std::max(distances.maxCoeff(), 1e-300);
  const Vector means = (distances / longest).array().pow(order_).colwise().mean();
  return transformed(mean_of(means, fmt::format("sliced in {} directions", distances.size())),
                     [&](double mean) { return longest * std::pow(mean, 1 / order_); });
}

}  // namespace divfit
