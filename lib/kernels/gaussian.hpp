// The two loops behind Gaussian densities and fits, vectorised across points. They run on the
// calling thread.
#pragma once

#include <cstddef>

namespace divfit::kernels {

// Points in the rows of a column-major array.
struct PointBlock {
  const double* data;
  std::ptrdiff_t count;
  std::ptrdiff_t dimension;
  std::ptrdiff_t stride;
};

// Above this, dense work is a matrix product instead.
inline constexpr std::ptrdiff_t most_dense_dimensions = 32;

// out = peak − ½‖W (x − mean)‖². W is lower triangular and column-major if dense, else a diagonal.
void gaussian_log_densities(const PointBlock& points, const double* mean, const double* whitening,
                            bool dense, double peak, double* out);

// With y = x − centre, adds Σ w y to `first`, and Σ w y yᵀ to `second`: its column-major lower
// triangle if dense, else its diagonal. Returns Σ w.
double add_moments(const PointBlock& points, const double* weights, const double* centre,
                   bool dense, double* first, double* second);

}  // namespace divfit::kernels
