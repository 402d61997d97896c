// A mode of a posterior, with the Gaussian that its curvature implies.
#pragma once

#include "divfit/distributions/log_densities.hpp"
#include "lib/sampling/whitening.hpp"

namespace divfit {

struct Mode {
  // Centred on the mode, with L Lᵀ the inverse of the curvature. Past `dense_whitening_limit` it is
  // diagonal, and nearer the conditional than the marginal standard deviations.
  Whitening shape;
  double log_density = -infinity;
  // False for the most promising point of a climb that found no peak, as in a centred hierarchy.
  bool is_peak = true;

  // Laplace's estimate of the log of the mass around it.
  double log_mass() const {
    return log_density + shape.log_determinant() + 0.5 * log_two_pi * shape.dimension();
  }
};

}  // namespace divfit
