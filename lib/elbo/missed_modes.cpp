#include "lib/elbo/missed_modes.hpp"

#include <algorithm>

#include "lib/sampling/proposal.hpp"
#include "lib/sampling/psis.hpp"

namespace divfit {
namespace {

Vector masses_by_mode(const Proposal& regions, const Matrix& points, const Vector& weights) {
  const Matrix shares = membership(regions, points).shares;
  Vector masses = Vector::Zero(shares.cols());
  for (Index i = 0; i < points.rows(); ++i) {
    Index nearest = 0;
    shares.row(i).maxCoeff(&nearest);
    masses[nearest] += weights[i];
  }
  return masses;
}

}  // namespace

std::vector<MissedMode> find_missed_modes(const Model& model, const std::vector<Mode>& modes,
                                          const WeightedDraws& posterior, const Matrix& q_draws) {
  std::vector<Gaussian> peaks;
  Vector log_masses(modes.size());
  for (const Mode& mode : modes) {
    if (!mode.is_peak) continue;
    log_masses[std::ssize(peaks)] = mode.log_mass();
    peaks.push_back(laplace_gaussian(mode));
  }
  if (peaks.empty() || modes.size() < 2 || q_draws.rows() == 0) return {};

  const Proposal regions = proposal_over(peaks, 4);
  Vector masses = posterior.reliable ? masses_by_mode(regions, posterior.points, posterior.weights)
                                     : relative_weights(log_masses.head(std::ssize(peaks)));
  masses /= masses.sum();
  const Vector q_masses =
      masses_by_mode(regions, q_draws, Vector::Constant(q_draws.rows(), 1.0 / q_draws.rows()));
  std::vector<MissedMode> missed;
  for (Index k = 0; k < masses.size(); ++k) {
    if (masses[k] < 0.01 || q_masses[k] > 0.2 * masses[k]) continue;
    const Vector location = constrain_rows(model, peaks[k].mean().transpose()).transpose();
    missed.push_back({location, masses[k], q_masses[k]});
  }
  std::ranges::stable_sort(missed, std::greater{}, &MissedMode::posterior_mass);
  return missed;
}

}  // namespace divfit
