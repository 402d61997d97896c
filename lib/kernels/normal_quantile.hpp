// The standard normal quantile over an array, on the calling thread. `out` may be `in`.
#pragma once

#include <cstddef>

namespace divfit::kernels {

// Wichura's (1988) rational approximations, good to about 15 digits.
void normal_quantiles(const double* in, std::ptrdiff_t count, double* out);

}  // namespace divfit::kernels
