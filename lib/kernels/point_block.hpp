// How the kernels see a set of points.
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

}  // namespace divfit::kernels
