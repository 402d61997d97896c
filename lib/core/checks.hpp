// Argument checks. Each throws std::invalid_argument naming the argument, the index and the value.
// `argument` reads "Function: parameter", as in "Gaussian: sd".
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string_view>
#include <utility>

#include "divfit/core/arrays.hpp"

namespace divfit {

template <class... Values>
[[noreturn]] void reject(fmt::format_string<Values...> message, Values&&... values) {
  throw std::invalid_argument(fmt::format(message, std::forward<Values>(values)...));
}

void require_finite(std::string_view argument, double value);
void require_finite(std::string_view argument, const MatrixView& values);
void require_positive(std::string_view argument, double value);
void require_positive(std::string_view argument, const VectorView& values);
void require_non_negative(std::string_view argument, const VectorView& values);
void require_probability(std::string_view argument, double value);
void require_size(std::string_view argument, Index size, Index expected);
void require_count(std::string_view argument, Index count, Index least, Index most);

}  // namespace divfit
