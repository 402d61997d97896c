// The inner loops of regression likelihoods, on the calling thread. `slopes` may be null.
#pragma once

#include <cstddef>

#include "lib/kernels/point_block.hpp"

namespace divfit::kernels {

// out += matrix · weights.
void add_columns(const PointBlock& matrix, const double* weights, double* out);
// out = matrixᵀ · vector.
void dot_columns(const PointBlock& matrix, const double* vector, double* out);

// Σ z², where z = (x − mean) · scale. Writes slopes = z · scale.
double sum_scaled_squares(const double* x, const double* mean, double scale, std::ptrdiff_t count,
                          double* slopes);

// The log probability of outcomes given their logits, with its slope in each logit. It is NaN if an
// outcome is neither 0 nor 1.
double sum_bernoulli_logits(const double* outcomes, const double* logits, std::ptrdiff_t count,
                            double* slopes);

}  // namespace divfit::kernels
