// Pairwise squared distances and sums over them, on the calling thread. They are formed from
// differences, so they do not depend on the origin.
#pragma once

#include <algorithm>

#include "lib/kernels/product.hpp"

namespace divfit::kernels {

// The most points that `x` should hold in one call.
inline std::ptrdiff_t distance_rows(std::ptrdiff_t dimension) {
  return 32 * std::clamp<std::ptrdiff_t>(2048 / dimension, 1, 8);
}

// out(i, j) = ‖x_i − y_j‖², or its square root.
void distances(const Operand& x, const Operand& y, std::ptrdiff_t dimension, bool squared,
               Results out);

// Σ x_weights[i] y_weights[j] (exp(−γ‖x_i − y_j‖²) − 1)
double rbf_sum(const Operand& x, const double* x_weights, const Operand& y, const double* y_weights,
               std::ptrdiff_t dimension, double gamma);

}  // namespace divfit::kernels
