#include "solvers/mixtures/gaussian_em.hpp"

#include "lib/core/parallel.hpp"
#include "lib/numerics/moments.hpp"
#include "lib/numerics/rows.hpp"
#include "solvers/families/members.hpp"
#include "solvers/objectives/shares.hpp"

namespace divfit {

struct GaussianEm::Sums {
  std::vector<MomentSums> parts;
  double log_likelihood = -infinity;

  Sums& operator+=(const Sums& other) {
    for (std::size_t k = 0; k < parts.size(); ++k) parts[k] += other.parts[k];
    log_likelihood += other.log_likelihood;
    return *this;
  }
};

GaussianEm::GaussianEm(Samples samples, Covariance form, Vector floor)
    : samples_(std::move(samples)), form_(form), floor_(std::move(floor)) {}

EmState GaussianEm::from_split(const Matrix& split) const {
  Sums sums;
  std::vector<Vector> centres;
  for (const auto& weights : split.colwise()) {
    Index heaviest = 0;
    // An empty cluster starts as a light copy of the whole.
    const Vector own =
        weights.maxCoeff(&heaviest) > 0 ? Vector(weights) : 1e-3 * samples_.weights();
    centres.emplace_back(samples_.points().row(heaviest));
    sums.parts.push_back(
        moment_sums(samples_.points(), own, centres.back(), form_ == Covariance::full));
  }
  return maximise(sums, centres);
}

EmState GaussianEm::step(const Mixture& mixture) const {
  const Components components(mixture);
  // Sums about the old means lose no digits, and take one pass.
  std::vector<Vector> centres;
  for (const Distribution* part : components.parts) centres.push_back(part->mean());
  const Sums sums = sum_blocks(
      samples_.size(), rows_per_block(samples_.dimension()), [&](Index begin, Index size) {
        const auto points = samples_.points().middleRows(begin, size);
        const auto weights = samples_.weights().segment(begin, size);
        Shares shares(components, points);
        Sums own{{}, weighted_sum(weights, shares.log_densities)};
        own.parts.reserve(centres.size());
        for (Index k = 0; k < mixture.size(); ++k) {
          shares.by_part.col(k).array() *= weights.array();
          own.parts.push_back(
              moment_sums(points, shares.by_part.col(k), centres[k], form_ == Covariance::full));
        }
        return own;
      });
  return maximise(sums, centres);
}

Matrix GaussianEm::split_by(const Mixture& mixture) const {
  return scale_rows(samples_.weights(), Shares(Components(mixture), samples_.points()).by_part);
}

EmState GaussianEm::maximise(const Sums& sums, const std::vector<Vector>& centres) const {
  Vector weights(centres.size());
  std::vector<AnyDistribution> parts;
  parts.reserve(centres.size());
  bool is_floored = false;
  for (Index k = 0; k < weights.size(); ++k) {
    const MomentSums& own = sums.parts[k];
    weights[k] = std::max(own.total, 1e-300);
    const Vector shift = own.first / weights[k];
    if (form_ == Covariance::full) {
      const FlooredFactor factor =
          floored_cholesky(own.second / weights[k] - shift.lazyProduct(shift.transpose()), floor_);
      is_floored |= factor.is_floored;
      parts.emplace_back(Gaussian::from_cholesky(centres[k] + shift, factor.lower));
      continue;
    }
    Vector variances = own.second / weights[k] - shift.cwiseAbs2();
    Vector least = floor_.cwiseAbs2();
    if (form_ == Covariance::isotropic) {
      variances.setConstant(variances.mean());
      least.setConstant(least.maxCoeff());
    }
    is_floored |= (variances.array() <= least.array()).any();
    parts.emplace_back(
        Gaussian::diagonal(centres[k] + shift, variances.cwiseMax(least).cwiseSqrt()));
  }
  return {Mixture(weights / weights.sum(), std::move(parts)), sums.log_likelihood, is_floored};
}

}  // namespace divfit
