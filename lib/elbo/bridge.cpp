#include "lib/elbo/bridge.hpp"

#include <algorithm>
#include <cmath>

#include "lib/core/checks.hpp"

namespace divfit {
namespace {

// The error comes from the means of batches, which allows for correlation along the series.
Mean serial_mean(const Vector& series) {
  const double mean = series.mean();
  if (!std::isfinite(mean)) return {mean, 0};
  const Index batches = std::min<Index>(25, series.size());
  const Index length = series.size() / batches;
  double scatter = 0;
  for (Index batch = 0; batch < batches; ++batch) {
    scatter += std::pow(series.segment(batch * length, length).mean() - mean, 2);
  }
  const double if_independent = (series.array() - mean).square().mean() / series.size();
  return {mean, std::sqrt(std::max(scatter / (batches * (batches - 1)), if_independent))};
}

Vector logistic_of(const Vector& logits) { return (1 + (-logits.array()).exp()).inverse(); }

}  // namespace

BridgeResult bridge_sample(Evaluator& evaluator, const Approximation& q, Proposal proposal,
                           const Matrix& draws, Random& random) {
  const Vector log_target = evaluator.log_densities(draws);
  if (Index row = 0; log_target.minCoeff(&row) == -infinity) {
    reject("options: posterior_draws[{}] is not a draw of this posterior: {}", row,
           evaluator.rejection_reason());
  }
  const Index kept = draws.rows() / 2;
  if (draws.cols() <= dense_whitening_limit) {
    proposal = adapt_to_draws(std::move(proposal), draws.topRows(draws.rows() - kept), true);
  }
  const Matrix proposed = draw_from(proposal, std::max<Index>(2 * kept, 1024), random);
  const Vector at_posterior =
      log_target.tail(kept) - membership(proposal, draws.bottomRows(kept)).log_densities;
  const Vector at_proposal =
      evaluator.log_densities(proposed) - membership(proposal, proposed).log_densities;

  // At the evidence, the two samples are equally often mistaken for each other. The balance falls
  // as the trial value rises, so bisection finds it however little they overlap.
  const double log_odds = std::log(static_cast<double>(kept) / proposed.rows());
  const auto taken_for_posterior = [&](double log_evidence) {
    return logistic_of(at_proposal.array() + (log_odds - log_evidence));
  };
  const auto taken_for_proposal = [&](double log_evidence) {
    return logistic_of((log_evidence - log_odds) - at_posterior.array());
  };
  double high = std::max(at_posterior.maxCoeff(), at_proposal.maxCoeff()) + 30;
  double low = std::min(at_posterior.minCoeff(), high) - 1000;
  for (int halving = 0; halving < 60; ++halving) {
    const double middle = 0.5 * (low + high);
    (taken_for_posterior(middle).sum() > taken_for_proposal(middle).sum() ? low : high) = middle;
  }

  const Mean one_way = serial_mean(taken_for_proposal(low));
  const Vector other_way = taken_for_posterior(low);
  const double other_variance = (other_way.array() / other_way.mean() - 1).square().mean();
  BridgeResult result{{low, std::sqrt(std::pow(one_way.error / one_way.value, 2) +
                                      other_variance / proposed.rows())},
                      serial_mean(log_target - q.log_densities(draws)),
                      static_cast<double>(draws.rows())};
  for (Index j = 0; j < draws.cols(); ++j) {
    const auto [mean, error] = serial_mean(draws.col(j));
    const double variance = (draws.col(j).array() - mean).square().mean();
    if (error > 0)
      result.effective_size = std::min(result.effective_size, variance / (error * error));
  }
  return result;
}

}  // namespace divfit
