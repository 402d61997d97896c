// Scans of costs less prices, the inner loops of optimal transport, on the calling thread.
#pragma once

#include <cstddef>

namespace divfit::kernels {

// The first i from `begin` with costs[i] − prices[i] < threshold, or `count`.
std::ptrdiff_t first_cheaper(const double* costs, const double* prices, std::ptrdiff_t begin,
                             std::ptrdiff_t count, double threshold);

// With weights exp((prices − costs) / ε):
struct SoftMinimum {
  double value;      // −ε log Σ weights
  double mean_cost;  // under those weights
};
SoftMinimum soft_minimum(const double* costs, const double* prices, std::ptrdiff_t count,
                         double epsilon);

}  // namespace divfit::kernels
