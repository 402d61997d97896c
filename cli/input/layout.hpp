// How a table is laid out, worked out from its first rows: the separator, the header, the columns
// to read and the decimal mark.
#pragma once

#include "cli/input/data_table.hpp"
#include "cli/input/number_text.hpp"
#include "cli/input/records.hpp"

namespace divfit::cli {

// The first rows of data, and what stands above them.
struct TableHead {
  char separator = ',';
  std::optional<char> decimal_mark;
  // One for each column, or none. A row-name column has an empty one.
  std::vector<std::string> names;
  std::size_t width = 0;
  std::vector<Record> rows;
  std::vector<std::string> notes;
};

TableHead read_head(std::string_view text, const TableOptions& options);

struct Selection {
  // In the order wanted, with any weights last.
  std::vector<std::size_t> columns;
  bool has_weights = false;
  Decimals decimals;
  std::vector<std::string> notes;
};

Selection select_columns(std::string_view text, const TableHead& head, const TableOptions& options);

// Such as "line 7, column 2 (height)".
std::string cell_place(std::string_view text, const TableHead& head, const Record& row,
                       std::size_t column);

}  // namespace divfit::cli
