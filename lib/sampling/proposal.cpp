#include "lib/sampling/proposal.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "divfit/distributions/log_densities.hpp"
#include "lib/core/parallel.hpp"
#include "lib/kernels/elementwise.hpp"
#include "lib/nodes/sobol.hpp"
#include "lib/numerics/rows.hpp"
#include "lib/sampling/resampling.hpp"

namespace divfit {
namespace {

// Few enough that a block's temporaries stay in the cache.
Index block_rows(Index dimension) {
  return std::clamp<Index>(4096 / dimension / 32 * 32, 128, 1024);
}

Vector weights_of(const Proposal& proposal) {
  Vector weights(proposal.size());
  for (Index k = 0; k < weights.size(); ++k) weights[k] = proposal[k].weight;
  return weights;
}

}  // namespace

Matrix TComponent::to_standard(const MatrixView& points) const {
  return flare ? shape.to_standard(flare->straighten(points).points) : shape.to_standard(points);
}

Matrix TComponent::from_standard(const MatrixView& z) const {
  return flare ? flare->restore(shape.from_standard(z)) : shape.from_standard(z);
}

Vector TComponent::log_densities(const MatrixView& points) const {
  const double size = shape.dimension();
  const double log_volume = 0.5 * shape.log_determinant();
  // The Gaussian's own log density is the fastest way to the distances.
  const auto unflared = [&](const MatrixView& at) -> Vector {
    const double peak = -log_volume - 0.5 * size * log_two_pi;
    const Vector distances = (2 * (peak - shape.log_densities(at).array())).max(0).min(1e300);
    return standard_t_log_densities(distances, degrees, size).array() - log_volume;
  };
  if (!flare) return unflared(points);
  const Flare::Straightened straight = flare->straighten(points);
  return unflared(straight.points) + straight.log_jacobians;
}

Vector standard_t_log_densities(const VectorView& distances, double degrees, double dimension) {
  const double constant = log_gamma(0.5 * (degrees + dimension)) - log_gamma(0.5 * degrees) -
                          0.5 * dimension * std::log(degrees * std::numbers::pi);
  Vector logs = 1 + distances.array() * (1 / degrees);
  kernels::log(logs.data(), logs.size(), logs.data());
  return constant - 0.5 * (degrees + dimension) * logs.array();
}

Gaussian laplace_gaussian(const Mode& mode) {
  return mode.shape.is_dense() ? Gaussian::from_cholesky(mode.shape.centre, mode.shape.lower)
                               : Gaussian::diagonal(mode.shape.centre, mode.shape.scales);
}

Proposal proposal_over(const std::vector<Gaussian>& shapes, double degrees) {
  Proposal proposal;
  for (const Gaussian& shape : shapes) proposal.push_back({shape, degrees, 1.0 / shapes.size()});
  return proposal;
}

Matrix draw_from(const Proposal& proposal, Index count, Random& random) {
  std::vector<Index> counts(proposal.size(), 0);
  for (const Index k : systematic_choices(weights_of(proposal), count, random)) ++counts[k];

  const Index size = proposal.front().shape.dimension();
  Matrix points(count, size);
  Index filled = 0;
  for (std::size_t k = 0; k < proposal.size(); filled += counts[k++]) {
    if (counts[k] == 0) continue;
    const double half_degrees = 0.5 * proposal[k].degrees;
    Vector stretches(counts[k]);
    for (double& stretch : stretches)
      stretch = std::sqrt(half_degrees / random.gamma(half_degrees));
    const Matrix z = standard_normal_quantiles(sobol_points(counts[k], size, random.bits()));
    for_blocks(counts[k], block_rows(size), [&](Index begin, Index rows) {
      points.middleRows(filled + begin, rows) = proposal[k].from_standard(
          scale_rows(stretches.segment(begin, rows), z.middleRows(begin, rows)));
    });
  }
  return points;
}

Membership membership(const Proposal& proposal, const MatrixView& points) {
  Membership result{Vector(points.rows()), Matrix(points.rows(), proposal.size())};
  const Vector weights = weights_of(proposal);
  for_blocks(points.rows(), block_rows(points.cols()), [&](Index begin, Index rows) {
    for (Index k = 0; k < weights.size(); ++k) {
      result.shares.col(k).segment(begin, rows) =
          proposal[k].log_densities(points.middleRows(begin, rows));
    }
    kernels::mix(&result.shares(begin, 0), rows, weights.size(), points.rows(), weights.data(),
                 &result.log_densities[begin]);
  });
  return result;
}

}  // namespace divfit
