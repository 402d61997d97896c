#include "lib/elbo/adaptation.hpp"

#include <algorithm>
#include <cmath>

#include "lib/core/parallel.hpp"
#include "lib/elbo/psis.hpp"
#include "lib/elbo/resampling.hpp"
#include "lib/numerics/linear_algebra.hpp"

namespace divfit {
namespace {

constexpr std::size_t most_components = 16;

// The draws that one component learns from.
struct Lesson {
  Matrix z;        // whitened by the component
  Vector weights;  // sum to 1
  // The power of the ratios in those weights: 1 unless they had to be tempered.
  double power = 1;
};

Lesson lesson_for(const TComponent& component, const VectorView& shares,
                  const TrainingDraws& draws) {
  const auto weights_at = [&](double power) -> Vector {
    // Scaled among the component's own draws, since a light mode must be learnt as well as any.
    const Vector logs = draws.log_base_weights + power * draws.log_ratios;
    return relative_weights((shares.array() > 1e-3).select(logs, -infinity)).cwiseProduct(shares);
  };
  Lesson lesson;
  Vector weights = weights_at(1);
  const double wanted = 0.15 * effective_size(weights_at(1e-9));
  while (effective_size(weights) < wanted && lesson.power > 1e-9) {
    weights = weights_at(lesson.power *= 0.7);
  }
  const double negligible = 1e-2 * weights.mean();
  std::vector<Index> rows;
  for (Index i = 0; i < weights.size(); ++i) {
    if (weights[i] > negligible) rows.push_back(i);
  }
  if (rows.size() < 8) return lesson;
  lesson.z = component.shape.to_standard(take_rows(draws.points, rows));
  lesson.weights = take_rows(weights, rows) / take_rows(weights, rows).sum();
  return lesson;
}

// The weights of EM for a t distribution, which discount distant draws.
Vector robust_weights(const Vector& weights, const Vector& distances, double degrees) {
  const Vector robust = weights.array() / (degrees + distances.array());
  return robust / robust.sum();
}

Matrix second_moments(const Matrix& z, const Vector& weights) {
  const Matrix scaled = weights.cwiseSqrt().asDiagonal() * z;
  return multiply_at_b(scaled, scaled);
}

// James and Stein's factor: the part of an observed change that is not sampling noise.
double signal_share(double squared_change, double noise) {
  return squared_change > noise ? 1 - noise / squared_change : 0;
}

// Chooses the degrees of freedom by likelihood, and returns the factor that they need on the scale
// matrix. The cap keeps the tails heavy at a loss of about a tenth of the draws.
double fit_tails(TComponent& component, const Vector& weights, const Vector& distances) {
  const double size = component.shape.dimension();
  TComponent trial = component;
  double best_fit = -infinity;
  double best_variance = 1;
  double variance = 1;
  for (trial.degrees = std::max(8.0, size); trial.degrees >= 1; trial.degrees /= 2) {
    for (int step = 0; step < 6; ++step) {
      variance = robust_weights(weights, distances, trial.degrees * variance).dot(distances) / size;
    }
    const double fit =
        weights.dot(trial.log_densities_at(distances / variance)) - 0.5 * size * std::log(variance);
    if (!(fit > best_fit)) break;
    best_fit = fit;
    best_variance = variance;
    component.degrees = trial.degrees;
  }
  return best_variance;
}

// One M step. The changes of mean, of scales and of correlations are each shrunk by their noise.
void refit(TComponent& component, const Lesson& lesson) {
  if (effective_size(lesson.weights) < 5) return;
  const double size = lesson.z.cols();
  const Vector weights =
      robust_weights(lesson.weights, lesson.z.rowwise().squaredNorm(), component.degrees);
  const double count = effective_size(weights);
  Vector mean = multiply_at_b(lesson.z, weights);
  const Matrix covariance = second_moments(lesson.z.rowwise() - mean.transpose(), weights);
  const double variance = covariance.trace() / size;
  if (!covariance.allFinite() || covariance.diagonal().minCoeff() <= 0) return;
  mean *= signal_share(mean.squaredNorm() / variance, size / count);

  const Vector sds = covariance.diagonal().cwiseSqrt();
  Vector log_sds = (sds / std::sqrt(variance)).array().log();
  log_sds *= signal_share(log_sds.squaredNorm(), 0.5 * (size - 1) / count);
  Matrix correlations =
      (covariance.array().colwise() / sds.array()).rowwise() / sds.transpose().array();
  correlations *= signal_share(correlations.squaredNorm() - size, size * (size - 1) / count);
  correlations.diagonal().setOnes();
  const auto factor = cholesky(correlations);
  if (!factor) return;

  Matrix change = (std::sqrt(variance) * log_sds.array().exp()).matrix().asDiagonal() * *factor;
  const Vector distances =
      multiply_a_bt(lesson.z.rowwise() - mean.transpose(), invert_lower(change))
          .rowwise()
          .squaredNorm();
  change *= std::sqrt(fit_tails(component, lesson.weights, distances));
  const Vector centre = component.shape.from_standard(mean.transpose()).transpose();
  const Matrix lower = multiply(component.shape.cholesky_factor(), change);
  if (centre.allFinite() && lower.allFinite() && invert_lower(lower).allFinite() &&
      lower.diagonal().minCoeff() > 1e-150) {
    component.shape = Gaussian::from_cholesky(centre, lower);
  }
}

// Halves a component across the direction in which its heaviest draws lie, and returns one half.
TComponent split(TComponent& component, const Lesson& lesson) {
  const Vector emphasised = lesson.weights.array() * lesson.weights.array().sqrt();
  const Vector weights =
      robust_weights(emphasised, lesson.z.rowwise().squaredNorm(), component.degrees);
  const Matrix direction =
      symmetric_spectrum(second_moments(lesson.z, weights)).vectors.rightCols(1).transpose();
  const Matrix lower = component.shape.cholesky_factor();
  const auto moved = [&](double distance) {
    return Gaussian::from_cholesky(component.shape.from_standard(distance * direction).transpose(),
                                   lower);
  };
  component.weight /= 2;
  TComponent other{moved(-0.8), component.degrees, component.weight};
  component.shape = moved(0.8);
  return other;
}

void split_misfits(Proposal& proposal, const TrainingDraws& draws, const Vector& weights) {
  const Matrix shares = membership(proposal, draws.points).shares;
  const Vector misfits = multiply_at_b(shares, weights.cwiseAbs2());
  const double enough = 60.0 + 8 * draws.points.cols();
  for (Index k = 0; k < shares.cols() && proposal.size() < most_components; ++k) {
    if (misfits[k] < 0.7 * misfits.mean()) continue;
    const Lesson lesson = lesson_for(proposal[k], shares.col(k), draws);
    if (lesson.power < 0.5 || effective_size(lesson.weights) < enough) continue;
    proposal.push_back(split(proposal[k], lesson));
  }
}

}  // namespace

Proposal adapt(Proposal proposal, const TrainingDraws& draws, bool may_split) {
  Vector weights = relative_weights(draws.log_base_weights + draws.log_ratios);
  if (weights.sum() == 0) return proposal;
  const bool is_informed = effective_size(weights) > 50;
  // Truncation (Ionides 2008) stops one draw from deciding the shares.
  weights = weights.cwiseMin(weights.mean() * std::sqrt(weights.size()));
  weights /= weights.sum();
  if (may_split) split_misfits(proposal, draws, weights);

  for (int step = 0; step < (may_split ? 3 : 2); ++step) {
    const Matrix shares = membership(proposal, draws.points).shares;
    const Vector masses = multiply_at_b(shares, weights);
    parallel_for(std::ssize(proposal), [&](Index k) {
      TComponent& component = proposal[k];
      const Lesson lesson = lesson_for(component, shares.col(k), draws);
      refit(component, lesson);
      const bool is_measured = lesson.power == 1 && effective_size(lesson.weights) > 30;
      const bool is_idle = is_informed && (component.is_anchored ? is_measured && masses[k] < 1e-5
                                                                 : masses[k] < 1e-3);
      // A floor under the weights keeps draws going to the tails and to light modes.
      component.weight = is_idle ? 0 : masses[k] + (is_informed ? 0.25 : 1.0) / masses.size();
    });
    std::erase_if(proposal, [](const TComponent& component) { return component.weight == 0; });
    double total = 0;
    for (const TComponent& component : proposal) total += component.weight;
    for (TComponent& component : proposal) component.weight /= total;
  }
  return proposal;
}

Proposal adapt_to_draws(Proposal proposal, const MatrixView& points) {
  const TrainingDraws draws{points, Vector::Zero(points.rows()), Vector::Zero(points.rows())};
  for (int round = 0; round < 3; ++round) proposal = adapt(std::move(proposal), draws, round > 0);
  return proposal;
}

}  // namespace divfit
