#include "lib/sampling/psis.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "lib/kernels/elementwise.hpp"

namespace divfit {
namespace {

struct ParetoFit {
  double shape;
  double scale;
};

// Zhang and Stephens' (2009) posterior mean over a grid of θ = −shape / scale.
ParetoFit fit_pareto(const Vector& ascending) {
  const Index count = ascending.size();
  const Index grid = 30 + static_cast<Index>(std::sqrt(count));
  const double quartile = ascending[(count + 2) / 4 - 1];
  const auto shape_at = [&](double theta) {
    Vector logs = 1 - theta * ascending.array();
    kernels::log(logs.data(), count, logs.data());
    return logs.mean();
  };

  Vector thetas(grid);
  Vector log_likelihoods(grid);
  for (Index j = 0; j < grid; ++j) {
    thetas[j] = 1 / ascending[count - 1] + (1 - std::sqrt(grid / (j + 0.5))) / (3 * quartile);
    const double shape = shape_at(thetas[j]);
    log_likelihoods[j] = count * (std::log(-thetas[j] / shape) - shape - 1);
  }
  if (!log_likelihoods.allFinite()) return {infinity, 0};
  const Vector posterior = relative_weights(log_likelihoods);
  const double theta = posterior.dot(thetas) / posterior.sum();
  const double shape = shape_at(theta);
  // Ten imagined draws at 0.5 steady the estimate from a short tail.
  return {(count * shape + 5) / (count + 10), -shape / theta};
}

}  // namespace

double pareto_smooth(VectorOut weights) {
  const Index count = weights.size();
  const auto longest = static_cast<Index>(std::min(count / 5.0, 3 * std::sqrt(count)));
  if (longest < 5) return infinity;
  std::vector<Index> tail(count);
  std::ranges::iota(tail, 0);
  std::ranges::partial_sort(tail, tail.begin() + longest + 1, std::greater{},
                            [&](Index i) { return weights[i]; });
  const double cutoff = weights[tail[longest]];
  tail.resize(longest);
  std::erase_if(tail, [&](Index i) { return weights[i] <= cutoff; });
  std::ranges::reverse(tail);
  const Index length = std::ssize(tail);
  if (length < 5) return infinity;

  const double largest = weights[tail.back()];
  Vector excesses(length);
  for (Index i = 0; i < length; ++i) excesses[i] = weights[tail[i]] - cutoff;
  const auto [shape, scale] = fit_pareto(excesses);
  if (!std::isfinite(shape) || !(scale > 0)) return infinity;
  for (Index i = 0; i < length; ++i) {
    const double log_survival = std::log1p(-(i + 0.5) / length);
    const double excess = shape == 0 ? -log_survival : std::expm1(-shape * log_survival) / shape;
    weights[tail[i]] = std::min(cutoff + scale * excess, largest);
  }
  return shape;
}

double k_hat_threshold(Index count) { return std::min(1 - 1 / std::log10(count), 0.7); }

double effective_size(const VectorView& weights) {
  const double total = weights.sum();
  return total > 0 ? total * total / weights.squaredNorm() : 0;
}

Vector relative_weights(const VectorView& log_weights) {
  Vector weights = Vector::Zero(log_weights.size());
  const double largest = weights.size() > 0 ? log_weights.maxCoeff() : -infinity;
  if (largest > -infinity)
    kernels::exp(log_weights.data(), weights.size(), -largest, weights.data());
  return weights;
}

}  // namespace divfit
