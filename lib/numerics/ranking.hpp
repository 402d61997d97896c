// The order of a vector's entries. Equal ones keep their places.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "divfit/core/arrays.hpp"

namespace divfit {

inline std::vector<Index> smallest_first(const VectorView& values) {
  std::vector<Index> order(values.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, {}, [&](Index i) { return values[i]; });
  return order;
}

inline std::vector<Index> largest_first(const VectorView& values) {
  return smallest_first(-values);
}

}  // namespace divfit
