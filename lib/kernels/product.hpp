// Matrix products on the calling thread.
#pragma once

#include <cstddef>

namespace divfit::kernels {

// `count` vectors along a shared dimension: entry k of vector i is data[i·step + k·depth_step].
struct Operand {
  const double* data;
  std::ptrdiff_t count;
  std::ptrdiff_t step;
  std::ptrdiff_t depth_step;

  Operand slice(std::ptrdiff_t first, std::ptrdiff_t size) const {
    return {data + first * step, size, step, depth_step};
  }
  Operand from_depth(std::ptrdiff_t k) const {
    return {data + k * depth_step, count, step, depth_step};
  }
};

// A column-major array of results.
struct Results {
  double* data;
  std::ptrdiff_t column_step;
};

// The most vectors that `a` should hold in one call.
inline constexpr std::ptrdiff_t product_rows = 256;

// out(i, j) = scale × (a_i · b_j), plus its old value if `adds`. The depth must be positive.
void product(const Operand& a, const Operand& b, std::ptrdiff_t depth, double scale, bool adds,
             Results out);

}  // namespace divfit::kernels
