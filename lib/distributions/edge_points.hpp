// A vectorised log density holds inside the support. This redoes the points where it did not.
#pragma once

#include <cmath>

#include "divfit/distributions/univariate.hpp"

namespace divfit {

inline void redo_edge_points(const Univariate& distribution, const MatrixView& points,
                             VectorOut out) {
  if (std::isfinite(out.sum())) return;
  for (Index i = 0; i < out.size(); ++i) {
    if (!std::isfinite(out[i]))
      distribution.Univariate::write_log_densities(points.middleRows(i, 1), out.segment(i, 1));
  }
}

}  // namespace divfit
