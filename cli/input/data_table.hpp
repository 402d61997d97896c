// A table of numbers from CSV or TSV, as people save it. Whatever could be read in two ways is
// refused, with its line and the option that settles it.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "divfit/core/arrays.hpp"

namespace divfit::cli {

inline constexpr std::size_t most_table_bytes = std::size_t{1} << 33;

struct TableOptions {
  // Names, or numbers counted from 1. By default, every column of numbers.
  std::vector<std::string> columns;
  std::string weights;
  // Whether the table is one column of values and one of counts, which become the weights.
  bool holds_counts = false;

  // Each is worked out from the text unless it is given.
  std::optional<char> separator;
  std::optional<char> decimal_mark;
  std::optional<bool> has_header;
  std::size_t skipped_lines = 0;

  // 0 uses every core.
  int threads = 0;
};

struct DataTable {
  Matrix values;
  std::optional<Vector> weights;
  // Empty if the table has no header.
  std::vector<std::string> names;
  // What was left out, and why.
  std::vector<std::string> notes;
};

DataTable parse_table(std::string_view bytes, const TableOptions& options);

}  // namespace divfit::cli
