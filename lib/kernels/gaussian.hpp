// The two loops behind Gaussian densities and fits, vectorised across points. They run on the
// calling thread.
#pragma once

#include <cstddef>

#include "lib/kernels/point_block.hpp"

namespace divfit::kernels {

// The most for which `add_moments` takes dense sums. Above it, a matrix product is faster.
inline constexpr std::ptrdiff_t most_dense_dimensions = 32;

// out = peak − ½‖W (x − mean)‖². W is lower triangular and column-major if dense, else a diagonal.
void gaussian_log_densities(const PointBlock& points, const double* mean, const double* whitening,
                            bool dense, double peak, double* out);

// With y = x − centre, adds Σ w y to `first`, and Σ w y yᵀ to `second`: its column-major lower
// triangle if dense, else its diagonal. Returns Σ w.
double add_moments(const PointBlock& points, const double* weights, const double* centre,
                   bool dense, double* first, double* second);

}  // namespace divfit::kernels
