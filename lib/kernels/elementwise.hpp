// Vectorised exp and log over arrays, on the calling thread. `out` may be `in`.
#pragma once

#include <cstddef>

namespace divfit::kernels {

// out = exp(in + shift). Returns the sum of `out`.
double exp(const double* in, std::ptrdiff_t count, double shift, double* out);
void log(const double* in, std::ptrdiff_t count, double* out);
// log Σ exp(in), which is −inf for no entries.
double log_sum_exp(const double* in, std::ptrdiff_t count);

}  // namespace divfit::kernels
