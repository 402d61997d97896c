// Small operations on what users type, and the error for input that cannot be used.
#pragma once

#include <fmt/ranges.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace divfit::cli {

template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> message, Values&&... values) {
  throw std::invalid_argument(fmt::format(message, std::forward<Values>(values)...));
}

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);
// Characters, not bytes.
std::size_t display_width(std::string_view text);
// Valid UTF-8 without control characters, cut to about `most` characters.
std::string printable(std::string_view text, std::size_t most = 60);

// "Did you mean 'x'?" if one of `valid` is near `typed`, and otherwise the list of them.
std::string suggestion(std::string_view typed, const std::vector<std::string>& valid);

}  // namespace divfit::cli
