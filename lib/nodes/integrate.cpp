#include <cmath>

#include "lib/core/estimates.hpp"
#include "lib/nodes/nodes.hpp"

namespace divfit {

Estimate integrate(const std::vector<const Distribution*>& distributions, std::uint64_t seed,
                   const std::function<double(const Nodes&)>& sum) {
  Nodes nodes = cover(distributions, 0, seed);
  Estimate result{sum(nodes), 0, method_name(nodes.rule)};
  if (nodes.rule == Rule::exact_sum || !std::isfinite(result.value)) return result;

  if (nodes.rule == Rule::quasi_random) {
    Vector replicates(16);
    replicates[0] = result.value;
    for (Index i = 1; i < replicates.size(); ++i) {
      replicates[i] = sum(cover(distributions, 0, Random(seed, i).bits()));
    }
    return mean_of(replicates, result.method);
  }

  // The next step would multiply the nodes by 2 or 4.
  const Index most_nodes = nodes.points.cols() == 1 ? 8192 : 65536;
  for (int resolution = 1;; ++resolution) {
    nodes = cover(distributions, resolution, seed);
    const double coarser = std::exchange(result.value, sum(nodes));
    result.error = std::isfinite(result.value) ? std::abs(result.value - coarser) : 0;
    if (result.error <= 1e-12 * std::abs(result.value) || nodes.points.rows() > most_nodes) {
      return result;
    }
  }
}

}  // namespace divfit
