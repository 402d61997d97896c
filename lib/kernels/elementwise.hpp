// Vectorised exp and log over arrays, on the calling thread. `out` may be `in`.
#pragma once

#include <cstddef>

namespace divfit::kernels {

// out = exp(in + shift). Returns the sum of `out`.
double exp(const double* in, std::ptrdiff_t count, double shift, double* out);
void log(const double* in, std::ptrdiff_t count, double* out);
// log Σ exp(in), which is −inf for no entries.
double log_sum_exp(const double* in, std::ptrdiff_t count);
// For each row of the column-major `terms`, out = log Σₖ weights[k] exp(terms[k]), and each term is
// replaced by its share of that sum. A share below `least_share`, or of a sum of 0, is 0.
void mix(double* terms, std::ptrdiff_t rows, std::ptrdiff_t columns, std::ptrdiff_t stride,
         const double* weights, double* out, double least_share = 0);

}  // namespace divfit::kernels
