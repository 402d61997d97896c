// Short text for the parameters of a distribution.
#pragma once

#include <fmt/format.h>

#include <string>

#include "divfit/core/arrays.hpp"

namespace divfit {

// "1, 2, 3", cut short after a few values.
inline std::string describe_values(const VectorView& values) {
  constexpr Index most_shown = 8;
  std::string text;
  for (Index i = 0; i < std::min(values.size(), most_shown); ++i) {
    text += fmt::format("{}{:.6g}", i > 0 ? ", " : "", values[i]);
  }
  return values.size() > most_shown ? fmt::format("{}, … {} in all", text, values.size()) : text;
}

// The same in brackets, unless there is only one value.
inline std::string describe_point(const VectorView& point) {
  return point.size() == 1 ? describe_values(point) : "[" + describe_values(point) + "]";
}

}  // namespace divfit
