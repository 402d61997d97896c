#include "divfit/divergences/bhattacharyya.hpp"

#include <cmath>

#include "lib/core/estimates.hpp"

namespace divfit {

Estimate bhattacharyya_coefficient(const Distribution& p, const Distribution& q,
                                   const MeasureOptions& options) {
  MeasureOptions in_nats = options;
  in_nats.unit = Unit::nats;
  return transformed(bhattacharyya(p, q, in_nats),
                     [](double distance) { return std::exp(-distance); });
}

}  // namespace divfit
