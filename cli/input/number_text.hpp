// Numbers as people and spreadsheets write them, and the other things that a cell may hold.
#pragma once

#include <fast_float/fast_float.h>

#include <optional>
#include <string_view>

namespace divfit::cli {

// Reads a plain number from the start of the range. Returns its end, or null if there is none.
inline const char* scan_number(const char* first, const char* last, char mark, double& value) {
  const fast_float::parse_options options{fast_float::chars_format::general, mark};
  const auto result = fast_float::from_chars_advanced(first, last, value, options);
  return result.ec == std::errc::invalid_argument ? nullptr : result.ptr;
}

struct Decimals {
  char mark = '.';
  // Whether the user named the mark. Only then is a lone "1,234" read as thousands.
  bool is_certain = false;
};

// The finite number that fills the cell. It may have a '+', a typographic minus, and thousands.
std::optional<double> cell_number(std::string_view cell, Decimals decimals);

// Whether it is a number under either decimal mark.
bool is_numeric_cell(std::string_view cell);
// Such as "1,234" or "1.234", which the two marks read a thousand times apart.
bool is_ambiguous_cell(std::string_view cell);
// Empty, or a stand-in such as NA, nan or #DIV/0!.
bool is_missing_cell(std::string_view cell);
// A word, date or time, as opposed to a spoilt number such as "5%".
bool is_label_cell(std::string_view cell);

}  // namespace divfit::cli
