// Chooses the columns to read, and their decimal mark.
#include <algorithm>
#include <initializer_list>

#include "cli/input/layout.hpp"
#include "cli/input/text.hpp"

namespace divfit::cli {
namespace {

using Columns = std::vector<std::size_t>;

std::string_view cell_of(const Record& row, std::size_t column) {
  return column < row.cells.size() ? std::string_view(row.cells[column]) : std::string_view();
}

std::size_t find_column(const TableHead& head, std::string_view wanted) {
  wanted = trimmed(wanted);
  for (const bool exact : {true, false}) {
    Columns found;
    for (std::size_t j = 0; j < head.names.size(); ++j) {
      const std::string& name = head.names[j];
      if (exact ? name == wanted : lower_case(name) == lower_case(wanted)) found.push_back(j);
    }
    if (found.size() == 1) return found[0];
    if (found.empty()) continue;
    refuse("columns {} and {} are both named '{}'. Give one by its number", found[0] + 1,
           found[1] + 1, printable(wanted));
  }
  for (std::size_t j = 0; j < head.width; ++j) {
    if (wanted == std::to_string(j + 1)) return j;
  }
  if (head.names.empty()) {
    refuse("there is no header, so give '{}' as a number from 1 to {}", printable(wanted),
           head.width);
  }
  refuse("there is no column '{}'. {}", printable(wanted), suggestion(wanted, head.names));
}

bool holds_labels(const TableHead& head, std::size_t column) {
  bool has_label = false;
  for (const Record& row : head.rows) {
    if (is_numeric_cell(cell_of(row, column))) return false;
    has_label = has_label || is_label_cell(cell_of(row, column));
  }
  return has_label;
}

// All but row names, labels, spacers and Stan's statistics.
Columns number_columns(const TableHead& head, const TableOptions& options,
                       std::vector<std::string>& notes) {
  Columns columns;
  for (std::size_t j = 0; j < head.width; ++j) {
    const std::string name = head.names.empty() ? "" : head.names[j];
    const bool is_index = j == 0 && !head.names.empty() &&
                          head.width > (options.holds_counts ? 2 : 1) &&
                          (name.empty() || name == "Unnamed: 0");
    const auto is_empty = [&](const Record& row) { return cell_of(row, j).empty(); };
    if (is_index || name.ends_with("__")) continue;
    if (name.empty() && head.width > 1 && std::ranges::all_of(head.rows, is_empty)) continue;
    if (head.width > (options.holds_counts ? 2 : 1) && holds_labels(head, j)) {
      notes.push_back(fmt::format("left out column {}{}, which holds text", j + 1,
                                  name.empty() ? "" : " (" + printable(name) + ")"));
    } else {
      columns.push_back(j);
    }
  }
  // With nothing else to read, the first cell of text is the error to report.
  if (columns.empty() && !notes.empty()) columns.push_back(head.width - 1);
  return columns;
}

// The value and then the count: by name where both are plain, and else by position.
Columns order_counts(const TableHead& head, const Columns& columns) {
  const auto named = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::find_if(columns, [&](std::size_t j) {
      return !head.names.empty() && std::ranges::contains(names, lower_case(head.names[j]));
    });
  };
  const auto value = named({"value", "values", "x", "k"});
  const auto count = named({"count", "counts", "freq", "frequency", "n"});
  if (value != columns.end() && count != columns.end()) return {*value, *count};
  return columns;
}

Decimals choose_decimals(std::string_view text, const TableHead& head, const Columns& columns,
                         bool holds_counts) {
  if (head.decimal_mark) return {*head.decimal_mark, true};
  std::size_t points = 0;
  std::size_t commas = 0;
  const Record* doubtful_row = nullptr;
  std::size_t doubtful_column = 0;
  for (const Record& row : head.rows) {
    for (const std::size_t j : columns) {
      const std::string_view cell = cell_of(row, j);
      if (!is_ambiguous_cell(cell)) {
        const bool by_point = cell_number(cell, {'.'}).has_value();
        if (by_point != cell_number(cell, {','}).has_value()) ++(by_point ? points : commas);
        continue;
      }
      // Points are decimal, and so are commas between semicolons, unless these are counts.
      const bool has_comma = cell.contains(',');
      const bool is_count = holds_counts && j == columns.back();
      if (head.separator == ';' ? !is_count : !has_comma) {
        ++(has_comma ? commas : points);
      } else if (doubtful_row == nullptr) {
        doubtful_row = &row, doubtful_column = j;
      }
    }
  }
  if (doubtful_row != nullptr && points + commas == 0) {
    refuse("{}: '{}' could have decimals or thousands. Give --decimal point or --decimal comma",
           cell_place(text, head, *doubtful_row, doubtful_column),
           printable(cell_of(*doubtful_row, doubtful_column)));
  }
  return {commas > points ? ',' : '.'};
}

}  // namespace

std::string cell_place(std::string_view text, const TableHead& head, const Record& row,
                       std::size_t column) {
  const bool named = column < head.names.size() && !head.names[column].empty();
  return fmt::format("line {}, column {}{}", line_number(text, row.offset), column + 1,
                     named ? " (" + printable(head.names[column]) + ")" : "");
}

Selection select_columns(std::string_view text, const TableHead& head,
                         const TableOptions& options) {
  Selection selection{.has_weights = options.holds_counts || !options.weights.empty()};
  Columns& columns = selection.columns;
  for (const std::string& name : options.columns) {
    const std::size_t column = find_column(head, name);
    if (std::ranges::contains(columns, column)) refuse("'{}' is chosen twice", printable(name));
    columns.push_back(column);
  }
  if (columns.empty()) columns = number_columns(head, options, selection.notes);
  if (!options.weights.empty()) {
    const std::size_t weights = find_column(head, options.weights);
    std::erase(columns, weights);
    columns.push_back(weights);
  } else if (options.holds_counts && options.columns.empty()) {
    columns = order_counts(head, columns);
  }
  if (options.holds_counts && columns.size() != 2) {
    refuse(
        "counts need 2 columns, a value and its count, but there are {}. Name them with "
        "--columns VALUE --weights COUNT",
        columns.size());
  }
  if (columns.size() <= (selection.has_weights ? 1 : 0)) refuse("there is no column of values");
  selection.decimals = choose_decimals(text, head, columns, options.holds_counts);
  return selection;
}

}  // namespace divfit::cli
