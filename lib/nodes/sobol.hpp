// Scrambled Sobol points.
#pragma once

#include <cstdint>

#include "divfit/core/arrays.hpp"

namespace divfit {

// Rows that are each uniform on the open unit cube, and fill it most evenly when `count` is a
// power of two. Columns past the last tabulated Sobol dimension are plain random.
Matrix sobol_points(Index count, Index dimension, std::uint64_t seed);

}  // namespace divfit
