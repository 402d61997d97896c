#include "solvers/fit/component_count.hpp"

#include <algorithm>
#include <cmath>

namespace divfit {

Fit choose_component_count(const std::function<Fit(Index k)>& fit_with, bool by_bic) {
  const Index most_components = by_bic ? 100 : 12;
  // Two modes on each side of a third can make one more component useless, and two more decisive.
  constexpr Index patience = 2;
  Fit best = fit_with(1);
  double least_gain = 0.02 * std::abs(best.divergence.value) + 1e-9;
  const auto was_stopped = [](const Fit& result) {
    return result.status == Status::out_of_budget || result.status == Status::cancelled;
  };
  const auto is_exact = [&] {
    return !by_bic && std::abs(best.divergence.value) < std::max(least_gain, 1e-6) &&
           least_gain < infinity;
  };
  for (Index k = 2, idle = 0;
       idle < patience && k <= most_components && !was_stopped(best) && !is_exact(); ++k) {
    const Fit next = fit_with(k);
    if (least_gain == infinity) least_gain = 0.02 * std::abs(next.divergence.value) + 1e-9;
    const bool is_whole = next.status != Status::degenerate || best.status == Status::degenerate;
    const bool is_better =
        by_bic ? *next.bic < *best.bic
               : next.divergence.value + next.divergence.error < best.divergence.value - least_gain;
    idle = is_whole && is_better ? 0 : idle + 1;
    if (idle == 0) best = next;
    if (was_stopped(next)) {
      best.status = next.status;
      best.reason = next.reason;
    }
  }
  return best;
}

}  // namespace divfit
