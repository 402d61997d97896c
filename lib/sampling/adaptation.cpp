#include "lib/sampling/adaptation.hpp"

#include <algorithm>
#include <cmath>

#include "lib/core/parallel.hpp"
#include "lib/numerics/rows.hpp"
#include "lib/sampling/estimation.hpp"
#include "lib/sampling/pivots.hpp"
#include "lib/sampling/psis.hpp"

namespace divfit {
namespace {

constexpr std::size_t most_components = 16;

// The draws that one component learns from.
struct Lesson {
  Matrix points;
  Vector weights;  // sum to 1
  // The power of the ratios in those weights: 1 unless they had to be tempered.
  double power = 1;
};

Lesson lesson_for(const VectorView& shares, const TrainingDraws& draws) {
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
  lesson.points = take_rows(draws.points, rows);
  lesson.weights = take_rows(weights, rows) / take_rows(weights, rows).sum();
  return lesson;
}

// Chooses the degrees of freedom by likelihood, and returns the factor that they need on the scale
// matrix. The cap keeps the tails heavy at a loss of about a tenth of the draws.
double fit_tails(TComponent& component, const Vector& weights, const Vector& distances) {
  const double size = component.shape.dimension();

  const double most_degrees = std::max(8.0, size);
  double best_fit = -infinity;
  double best_variance = 1;
  double variance = 1;
  for (int halvings = 0; std::ldexp(most_degrees, -halvings) >= 1; ++halvings) {
    const double degrees = std::ldexp(most_degrees, -halvings);
    for (int step = 0; step < 6; ++step) {
      variance = robust_weights(weights, distances, degrees * variance).dot(distances) / size;
    }
    const double fit = weights.dot(standard_t_log_densities(distances / variance, degrees, size)) -
                       0.5 * size * std::log(variance);
    if (!(fit > best_fit)) break;
    best_fit = fit;
    best_variance = variance;
    component.degrees = degrees;
  }
  return best_variance;
}

// The changes of mean, of scales and of correlations are each shrunk by their noise.
void refit_shape(TComponent& component, const Lesson& lesson) {
  const Matrix z = component.to_standard(lesson.points);
  const double size = z.cols();
  const Vector weights =
      robust_weights(lesson.weights, z.rowwise().squaredNorm(), component.degrees);
  const double count = effective_size(weights);
  Vector mean = multiply_at_b(z, weights);
  const Matrix covariance = second_moments(z.rowwise() - mean.transpose(), weights);
  const double variance = covariance.trace() / size;
  if (!covariance.allFinite() || covariance.diagonal().minCoeff() <= 0) return;
  mean *= signal_share(mean.squaredNorm() / variance, size / count);
  Vector log_sds = 0.5 * (covariance.diagonal() / variance).array().log();
  log_sds *= signal_share(log_sds.squaredNorm(), 0.5 * (size - 1) / count);
  const auto factor = cholesky(shrunk_correlations(covariance, count));
  if (!factor) return;

  Matrix change = (std::sqrt(variance) * log_sds.array().exp()).matrix().asDiagonal() * *factor;
  const Vector distances =
      multiply_a_bt(z.rowwise() - mean.transpose(), invert_lower(change)).rowwise().squaredNorm();
  change *= std::sqrt(fit_tails(component, lesson.weights, distances));
  const Vector centre = component.shape.from_standard(mean.transpose()).transpose();
  const Matrix lower = multiply(component.shape.cholesky_factor(), change);
  if (centre.allFinite() && lower.allFinite() && invert_lower(lower).allFinite() &&
      lower.diagonal().minCoeff() > 1e-150) {
    component.shape = Gaussian::from_cholesky(centre, lower);
  }
}

std::optional<TComponent> with_flare(TComponent component, std::optional<Flare> flare,
                                     const Lesson& lesson) {
  component.flare = std::move(flare);
  if (!component.flare) return std::nullopt;
  const Matrix straight = component.flare->straighten(lesson.points).points;
  const double variance = fit_tails(component, lesson.weights, straight.rowwise().squaredNorm());
  if (!(variance > 1e-6 && variance < 1e6)) return std::nullopt;
  component.shape = Gaussian::diagonal(Vector::Zero(straight.cols()),
                                       Vector::Constant(straight.cols(), std::sqrt(variance)));
  return component;
}

// Gives the component a flare, or another pivot, if that fits the draws better than chance would.
void try_flares(TComponent& component, const Lesson& lesson) {
  const Index size = lesson.points.cols();
  // In many dimensions a flare is slow to fit, and pays only where a plain shape fails outright.
  const bool is_large = size > 32;
  if (is_large && (lesson.power == 1 || effective_size(lesson.weights) < 3 * size)) return;
  const auto fit_of = [&](const TComponent& trial) {
    return lesson.weights.dot(trial.log_densities(lesson.points));
  };
  const TComponent plain = component;
  double best_fit = fit_of(plain) + (is_large ? 0.3 : 0.01) +
                    (plain.flare ? 1.0 : 3.0) * size / effective_size(lesson.weights);
  const Matrix z = plain.to_standard(lesson.points);
  const Vector weights = robust_weights(lesson.weights, z.rowwise().squaredNorm(), plain.degrees);
  std::vector<Index> pivots = likely_pivots(lesson.points, z, weights, is_large ? 1 : 2);
  if (plain.flare) std::erase(pivots, plain.flare->pivot());
  std::vector<std::pair<std::optional<TComponent>, double>> trials(pivots.size());
  parallel_for(std::ssize(pivots), [&](Index k) {
    const Flare start =
        plain.flare ? plain.flare->turned_to(pivots[k]) : Flare(plain.shape, pivots[k]);
    const auto trial =
        with_flare(plain, start.fitted_to(lesson.points, lesson.weights, plain.degrees), lesson);
    trials[k] = {trial, trial ? fit_of(*trial) : -infinity};
  });
  for (const auto& [trial, fit] : trials) {
    if (!(fit > best_fit)) continue;
    best_fit = fit;
    component = *trial;
  }
}

// One M step.
void refit(TComponent& component, const Lesson& lesson, bool may_flare) {
  if (effective_size(lesson.weights) < 5) return;
  if (component.flare) {
    const auto flare = component.flare->fitted_to(lesson.points, lesson.weights, component.degrees);
    component = with_flare(component, flare, lesson).value_or(component);
  } else {
    refit_shape(component, lesson);
  }
  if (may_flare && lesson.points.cols() > 1) try_flares(component, lesson);
}

// Halves a component across the direction in which its heaviest draws lie, and returns one half.
TComponent split(TComponent& component, const Lesson& lesson) {
  const Matrix z = component.to_standard(lesson.points);
  const Vector emphasised = lesson.weights.array() * lesson.weights.array().sqrt();
  const Vector weights = robust_weights(emphasised, z.rowwise().squaredNorm(), component.degrees);
  const Matrix direction =
      symmetric_spectrum(second_moments(z, weights)).vectors.rightCols(1).transpose();
  const Matrix lower = component.shape.cholesky_factor();
  const auto moved = [&](double distance) {
    return Gaussian::from_cholesky(component.shape.from_standard(distance * direction).transpose(),
                                   lower);
  };
  component.weight /= 2;
  TComponent other{moved(-0.8), component.degrees, component.weight, false, component.flare};
  component.shape = moved(0.8);
  return other;
}

void split_misfits(Proposal& proposal, const TrainingDraws& draws, const Vector& weights) {
  const Matrix shares = membership(proposal, draws.points).shares;
  const Vector misfits = multiply_at_b(shares, weights.cwiseAbs2());
  const double enough = 60.0 + 8 * draws.points.cols();
  for (Index k = 0; k < shares.cols() && proposal.size() < most_components; ++k) {
    if (misfits[k] < 0.7 * misfits.mean()) continue;
    const Lesson lesson = lesson_for(shares.col(k), draws);
    if (lesson.power < 0.5 || effective_size(lesson.weights) < enough) continue;
    proposal.push_back(split(proposal[k], lesson));
  }
}

}  // namespace

Proposal adapt(Proposal proposal, const TrainingDraws& draws, const Freedom& freedom) {
  Vector weights = relative_weights(draws.log_base_weights + draws.log_ratios);
  if (weights.sum() == 0) return proposal;
  const bool is_informed = effective_size(weights) > 50;
  // Truncation (Ionides 2008) stops one draw from deciding the shares.
  weights = weights.cwiseMin(weights.mean() * std::sqrt(weights.size()));
  weights /= weights.sum();
  if (freedom.may_split) split_misfits(proposal, draws, weights);

  // One component owns every draw, so it has no shares to settle.
  const int steps = proposal.size() == 1 ? 1 : freedom.may_split ? 3 : 2;
  for (int step = 1; step <= steps; ++step) {
    const Matrix shares = membership(proposal, draws.points).shares;
    const Vector masses = multiply_at_b(shares, weights);
    parallel_for(std::ssize(proposal), [&](Index k) {
      TComponent& component = proposal[k];
      const Lesson lesson = lesson_for(shares.col(k), draws);
      refit(component, lesson, freedom.may_flare && step == steps);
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

TComponent adapt_to_slopes(Evaluator& evaluator, const Gaussian& frame, const TComponent& source,
                           TComponent rival, Random& random) {
  const Index size = frame.dimension();
  // Without the source's heavy tails, whose gradients would sway the least squares.
  TComponent light = source;
  light.degrees = 1e4;
  const Matrix drawn = draw_from({light}, 96 + 6 * size, random);
  Matrix slopes(drawn.rows(), size);
  const Vector log_ratios = evaluator.log_densities(drawn, slopes) - light.log_densities(drawn);
  const Lesson lesson =
      lesson_for(Vector::Ones(drawn.rows()), {drawn, Vector::Zero(drawn.rows()), log_ratios});
  if (!log_ratios.allFinite() || lesson.points.rows() == 0) return rival;

  Vector weights = relative_weights(lesson.power * log_ratios);
  weights /= weights.sum();
  const Flare start(frame, steepest_pivot(frame, drawn, slopes));
  const auto flared = with_flare(source, start.fitted_to_slopes(drawn, slopes, weights), lesson);
  const auto fit_of = [&](const TComponent& trial) {
    return lesson.weights.dot(trial.log_densities(lesson.points));
  };
  // These few draws seldom reach the tails, which is where a flare gains most.
  constexpr double benefit_of_doubt = 0.15;
  return flared && fit_of(*flared) + benefit_of_doubt > fit_of(rival) ? *flared : rival;
}

Proposal adapt_to_draws(Proposal proposal, const MatrixView& points, bool may_flare) {
  const TrainingDraws draws{points, Vector::Zero(points.rows()), Vector::Zero(points.rows())};
  for (int round = 0; round < 3; ++round) {
    proposal = adapt(std::move(proposal), draws, {.may_split = round > 0, .may_flare = may_flare});
  }
  return proposal;
}

}  // namespace divfit
