#include "divfit/divergences/divergence.hpp"

#include <cmath>
#include <numbers>

#include "lib/core/checks.hpp"
#include "lib/core/parallel.hpp"

namespace divfit {

Estimate measure(const Distribution& p, const Distribution& q, const Divergence& divergence,
                 const MeasureOptions& options) {
  if (p.dimension() != q.dimension()) {
    reject("{}: p has dimension {}, but q has dimension {}", divergence.name(), p.dimension(),
           q.dimension());
  }
  Estimate estimate;
  with_threads(options.threads, [&] { estimate = divergence.between(p, q, options); });
  if (options.unit == Unit::bits) {
    const double factor = std::pow(std::numbers::log2e, divergence.information_power());
    estimate.value *= factor;
    estimate.error *= factor;
  }
  return estimate;
}

}  // namespace divfit
