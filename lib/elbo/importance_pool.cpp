#include "lib/elbo/importance_pool.hpp"

#include <algorithm>
#include <cmath>

#include "lib/kernels/elementwise.hpp"
#include "lib/numerics/rows.hpp"
#include "lib/sampling/psis.hpp"

namespace divfit {

void ImportancePool::draw_from_q(Index count, Random& random) {
  q_attempts_ += count;
  add(of_q_, q_.draw(count, random));
}

void ImportancePool::draw_from_proposal(Index count, Random& random) {
  add(of_proposal_, draw_from(proposal_, count, random));
}

void ImportancePool::replace_proposal(Proposal proposal) {
  proposal_ = std::move(proposal);
  of_proposal_ = {};
  of_q_ = {};
  q_attempts_ = 0;
}

Matrix ImportancePool::points() const {
  Matrix points(size(), q_.dimension());
  if (of_q_.size() > 0) points.topRows(of_q_.size()) = of_q_.points;
  points.bottomRows(of_proposal_.size()) = of_proposal_.points;
  return points;
}

PoolEstimates ImportancePool::estimate() const {
  PoolEstimates result;
  const Vector log_target = joined(&Draws::log_target);
  const Vector log_intensity = log_intensities();
  const Index evaluated = (of_q_.log_target.array() > -infinity).count();
  result.rejected_share = 1 - static_cast<double>(evaluated) / q_attempts_;

  const Vector of_q = q_weights(log_intensity);
  const auto [elbo_parts, elbo] = influences(log_target - joined(&Draws::log_q), of_q);
  result.elbo = {
      elbo + std::log1p(-result.rejected_share),
      std::sqrt(covariance_of_sums(elbo_parts, elbo_parts) + result.rejected_share / q_attempts_)};

  const Vector log_weights = log_target - log_intensity;
  Vector raw = relative_weights(log_weights);
  result.weights = raw;
  if (raw.sum() == 0) {
    result.log_evidence = {-infinity, infinity};
    return result;
  }
  // Weights that are nearly constant, or nearly q's own, which are bounded, have no tail to fit:
  // k̂ would only describe the scatter among them.
  const double departure = (raw / raw.sum() - of_q).cwiseAbs().maxCoeff() * size();
  if (raw.mean() < 0.4 && departure > 1) result.k_hat = pareto_smooth(result.weights);
  result.has_safe_tail = result.k_hat.value_or(0) < k_hat_threshold(size());
  const double total = result.weights.sum();
  result.weights /= total;
  result.effective_size = effective_size(result.weights);
  raw /= raw.sum();

  // q's weights are known to sum to 1, which makes them a control variate. With it, the estimate
  // has no error at all when q is exact.
  const double q_variance = covariance_of_sums(of_q, of_q);
  const double slope =
      q_variance > 0 && evaluated == q_attempts_
          ? std::clamp(covariance_of_sums(raw, of_q) / q_variance, 0.0, 1 / of_q.sum())
          : 0;
  const Vector evidence_parts = raw - slope * of_q;
  result.log_evidence = {
      log_weights.maxCoeff() + std::log(total) + std::log1p(slope * (1 - of_q.sum())),
      std::sqrt(covariance_of_sums(evidence_parts, evidence_parts))};
  const Vector gap_parts = evidence_parts - elbo_parts;
  result.gap_error =
      std::sqrt(covariance_of_sums(gap_parts, gap_parts) + result.rejected_share / q_attempts_);
  return result;
}

double ImportancePool::median_log_ratio() const {
  Vector ratios = of_proposal_.log_target - of_proposal_.log_proposal;
  double* const middle = ratios.data() + ratios.size() / 2;
  std::nth_element(ratios.data(), middle, ratios.data() + ratios.size());
  return *middle;
}

TrainingDraws ImportancePool::training_draws() const {
  const Vector log_proposal = joined(&Draws::log_proposal);
  return {points(), log_proposal - log_intensities(), joined(&Draws::log_target) - log_proposal};
}

std::pair<Mean, Mean> ImportancePool::elbo_terms() const {
  const Vector log_prior = evaluator_.log_priors(points());
  const Vector weights = q_weights(log_intensities());
  const auto mean_of = [&](const Vector& values) {
    const auto [parts, mean] = influences(values, weights);
    return Mean{mean, std::sqrt(covariance_of_sums(parts, parts))};
  };
  return {mean_of(joined(&Draws::log_target) - log_prior),
          mean_of(joined(&Draws::log_q) - log_prior)};
}

void ImportancePool::add(Draws& to, const Matrix& points) {
  if (points.rows() == 0) return;
  append_rows(to.log_target, evaluator_.log_densities(points));
  append_rows(to.log_q, q_.log_densities(points));
  append_rows(to.log_proposal, membership(proposal_, points).log_densities);
  append_rows(to.points, points);
}

Vector ImportancePool::joined(Vector Draws::* member) const {
  Vector values = of_q_.*member;
  append_rows(values, of_proposal_.*member);
  return values;
}

Vector ImportancePool::log_intensities() const {
  const Vector from_q = joined(&Draws::log_q).array() + std::log(q_attempts_);
  const Vector from_proposal = joined(&Draws::log_proposal).array() + std::log(proposal_count());
  Vector smaller = -(from_q - from_proposal).cwiseAbs();
  kernels::exp(smaller.data(), smaller.size(), 0, smaller.data());
  smaller.array() += 1;
  kernels::log(smaller.data(), smaller.size(), smaller.data());
  return from_q.cwiseMax(from_proposal) + smaller;
}

Vector ImportancePool::q_weights(const Vector& log_intensity) const {
  Vector weights = joined(&Draws::log_q) - log_intensity;
  kernels::exp(weights.data(), weights.size(), 0, weights.data());
  const Vector log_target = joined(&Draws::log_target);
  // The proposal reaches where q all but never goes. A doubly exponential tail, as of a log
  // variance, would let one such draw outweigh all of q's own.
  const double floor = (of_q_.size() > 0 ? of_q_.log_target.minCoeff() : -infinity) - 1e4;
  for (Index i = of_q_.size(); i < size(); ++i)
    weights[i] *= log_target[i] > floor || weights[i] > 1e-6;
  return (log_target.array() > -infinity).select(weights, 0);
}

// The number of draws from each source is fixed, so only the scatter within each one counts.
double ImportancePool::covariance_of_sums(const Vector& a, const Vector& b) const {
  const auto within = [&](Index first, Index count) {
    if (count == 0) return 0.0;
    const auto x = a.segment(first, count).array();
    const auto y = b.segment(first, count).array();
    return ((x - x.mean()) * (y - y.mean())).sum();
  };
  return within(0, of_q_.size()) + within(of_q_.size(), of_proposal_.size());
}

std::pair<Vector, double> ImportancePool::influences(const Vector& values,
                                                     const Vector& weights) const {
  const double total = weights.sum();
  if (total == 0) return {Vector::Zero(size()), -infinity};
  // Centred on one of the values, so that a huge constant in the log density costs no digits.
  Index heaviest = 0;
  weights.maxCoeff(&heaviest);
  const Vector offsets = (weights.array() > 0).select(values.array() - values[heaviest], 0);
  const double mean = offsets.dot(weights) / total;
  return {(offsets.array() - mean) * weights.array() / total, values[heaviest] + mean};
}

}  // namespace divfit
