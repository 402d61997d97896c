// Finds the separator and the header. A line above the data is left out only if it cannot be a
// spoilt row of numbers.
#include <algorithm>
#include <map>
#include <span>

#include "cli/input/layout.hpp"
#include "cli/input/text.hpp"

namespace divfit::cli {
namespace {

using Records = std::vector<Record>;

Records first_records(std::string_view text, std::size_t offset, char separator) {
  constexpr std::size_t most_records = 200;
  constexpr std::size_t enough_cells = 4000;
  const RecordReader reader(text, separator);
  Records records;
  std::size_t cells = 0;
  for (Record record; records.size() < most_records && reader.read(offset, text.size(), record);) {
    records.push_back(record);
    cells += record.cells.size();
    if (cells > enough_cells * (records.size() < 20 ? 50 : 1) && records.size() > 2) break;
  }
  return records;
}

// The separator that yields the most numbers. In a tie, a comma is a decimal mark.
char choose_separator(std::string_view text, std::size_t offset, const TableOptions& options) {
  const std::string_view start = text.substr(offset, std::size_t{1} << 22);
  char best = options.decimal_mark == ',' ? ';' : ',';
  std::size_t most = 0;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    if (separator == options.decimal_mark || (separator == ' ' && most > 0)) continue;
    if (!start.contains(separator)) continue;
    const Records records = first_records(text, offset, separator);
    std::size_t numbers = 0;
    std::size_t split_rows = 0;
    std::size_t whole_rows = 0;
    for (const Record& record : records) {
      const auto count = std::ranges::count_if(record.cells, is_numeric_cell);
      (record.cells.size() > 1 ? split_rows : whole_rows) += count > 0 ? 1 : 0;
      numbers += record.cells.size() > 1 ? count : 0;
    }
    if (numbers > most && split_rows >= whole_rows) most = numbers, best = separator;
  }
  return best;
}

bool has_number(const Record& record) { return std::ranges::any_of(record.cells, is_numeric_cell); }

bool is_all_text(const Record& record) {
  return !has_number(record) && std::ranges::any_of(record.cells, is_label_cell);
}

// The commonest width among rows with numbers, and the greater in a tie.
std::size_t usual_width(const Records& records) {
  std::map<std::size_t, std::size_t> counts;
  std::size_t usual = 0;
  for (const Record& record : records) {
    if (!has_number(record)) continue;
    const std::size_t width = record.filled();
    const std::size_t count = ++counts[width];
    if (std::pair(count, width) > std::pair(counts[usual], usual)) usual = width;
  }
  return usual;
}

// Whether these are pandas' default names 0, 1, 2, ….
bool counts_from_zero(std::span<const std::string> cells) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i] != std::to_string(i)) return false;
  }
  return !cells.empty();
}

// How many records stand above the data. They end with the last one of pure text that comes
// before any row that starts with a number or fills the table's width with its usual kinds.
std::size_t count_preamble(const Records& records, std::size_t width) {
  const Record& last = *std::find_if(records.rbegin(), records.rend(), has_number);
  const bool starts_with_label = is_label_cell(last.cells[0]);
  std::size_t count = 0;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const auto& cells = records[i].cells;
    if (is_all_text(records[i]) ||
        (cells[0].empty() && counts_from_zero(std::span(cells).subspan(1)))) {
      count = i + 1;
    } else if (!is_label_cell(cells[0]) || (starts_with_label && records[i].filled() == width)) {
      break;
    }
  }
  return count;
}

std::size_t count_words(const Record& record) {
  std::size_t count = record.filled();
  for (const std::string& cell : record.cells) count += std::ranges::count(cell, ' ');
  return count;
}

// Otherwise `line` may be the header, above a row of units or a spoilt row.
bool is_title_above(const Record& line, const Record& header) {
  if (header.follows_gap || line.filled() != header.filled() || has_number(line)) return true;
  const bool may_be_spoilt = header.filled() == 1 && std::ranges::any_of(header.cells[0], is_digit);
  return !may_be_spoilt && count_words(line) > count_words(header) + (header.filled() == 1 ? 1 : 0);
}

// R leaves the header without a cell above its row names, which are words or 1, 2, 3, ….
bool has_row_names(const Records& rows) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::string& cell = rows[i].cells[0];
    if (!is_label_cell(cell) && cell != std::to_string(i + 1)) return false;
  }
  return true;
}

void check_numeric_header(std::string_view text, const Records& rows) {
  const auto has_fractions = [](const Record& row) {
    return std::ranges::all_of(row.cells, [](const auto& cell) { return cell.contains('.'); });
  };
  if (rows.size() < 20 || !counts_from_zero(rows[0].cells)) return;
  if (!std::all_of(rows.begin() + 1, rows.end(), has_fractions)) return;
  refuse("line {} could be data, or column numbers written by pandas. Give --header yes or no",
         line_number(text, rows[0].offset));
}

// Moves the lines above the data out of `head.rows`, and takes the names from them.
void split_header(std::string_view text, const TableOptions& options, TableHead& head) {
  Records& rows = head.rows;
  // A lone "" between a title and the header is a blank row.
  for (std::size_t i = 1; i + 1 < rows.size() && !has_number(rows[i - 1]); ++i) {
    if (rows[i].filled() > 0 || !is_all_text(rows[i + 1])) continue;
    rows.erase(rows.begin() + i)->follows_gap = true;
  }
  head.width = usual_width(rows);
  if (head.width == 0) {
    if (rows.size() < 2) refuse("there are no rows of numbers");
    head.width = std::max<std::size_t>(rows[0].filled(), 1);
  }
  const std::size_t count = options.has_header       ? (*options.has_header ? 1 : 0)
                            : usual_width(rows) == 0 ? 1
                                                     : count_preamble(rows, head.width);
  Records above(rows.begin(), rows.begin() + count);
  rows.erase(rows.begin(), rows.begin() + count);
  if (rows.empty()) refuse("there are no rows of numbers");

  if (!above.empty()) {
    const Record& last = above.back();
    const bool lacks_corner = last.filled() + 1 == head.width && has_row_names(rows) &&
                              (head.width > 2 || !options.holds_counts) &&
                              (head.width > 2 || text[rows[0].offset] == '"');
    if (options.has_header || lacks_corner || last.filled() > 1 || head.width == 1) {
      head.names.assign(last.cells.begin(), last.cells.begin() + last.filled());
      if (lacks_corner) head.names.insert(head.names.begin(), "");
      if (above.size() > 1 && !is_title_above(above.end()[-2], last)) {
        refuse(
            "line {}: '{}' is not a number. If line {} is a title or a second header, give "
            "--skip {}",
            line_number(text, last.offset), printable(last.cells[0]),
            line_number(text, above.end()[-2].offset), line_number(text, last.offset) - 1);
      }
      above.pop_back();
    }
  } else if (!options.has_header) {
    check_numeric_header(text, rows);
    // NumPy writes its header as a comment.
    const std::string_view comment =
        rows[0].comment.substr(rows[0].comment.starts_with('#') ? 1 : rows[0].comment.size());
    if (!comment.contains('"')) {
      const Records named = first_records(comment, 0, head.separator);
      if (!named.empty() && named[0].filled() == head.width && is_all_text(named[0])) {
        head.names = named[0].cells;
      }
    }
  }
  if (!above.empty()) {
    head.notes.push_back(fmt::format("left out {} line(s) above the table, from '{}'", above.size(),
                                     printable(above[0].cells[0])));
  }
  // A line such as "Rows,5" is left out only above a header.
  const auto is_row = [&](const Record& line) {
    return has_number(line) || line.filled() == head.width;
  };
  if (head.names.empty() && std::ranges::any_of(above, is_row)) {
    rows.insert(rows.begin(), above.begin(), above.end());
  }
  for (const Record& row : rows) {
    if (head.names.empty() || row.filled() <= head.names.size()) continue;
    refuse("line {} has {} cells, but the header has {}", line_number(text, row.offset),
           row.filled(), head.names.size());
  }
  if (!head.names.empty()) head.width = head.names.size();
}

// One column with decimal commas looks like two columns of whole numbers.
bool is_one_column_with_commas(std::string_view text, const Records& records) {
  const auto first = std::ranges::find_if(records, has_number);
  if (first == records.end()) return false;
  const bool has_one_name = first != records.begin() && first[-1].cells.size() == 1;
  const Record* split = nullptr;
  bool is_unlike_pairs = false;
  bool could_be_thousands = true;
  for (const Record& row : std::span(first, records.end())) {
    const auto line = trimmed(text.substr(row.offset, line_end(text, row.offset) - row.offset));
    if (is_missing_cell(line)) continue;
    if (!cell_number(line, {','}) || line.contains('.')) return false;
    if (row.cells.size() == 1) {
      is_unlike_pairs |= has_one_name;
      continue;
    }
    if (split == nullptr) split = &row;
    is_unlike_pairs |= row.cells[0] == "-0" || (row.cells[1].size() > 1 && row.cells[1][0] == '0');
    could_be_thousands &= is_ambiguous_cell(line);
  }
  if (split == nullptr || (first != records.begin() && !has_one_name)) return false;
  if (has_one_name && is_unlike_pairs && !could_be_thousands) return true;
  if (!has_one_name && !is_unlike_pairs) return false;
  refuse(
      "line {}: '{},{}' could be one number or two. Give --decimal comma for one, or "
      "--separator , for two",
      line_number(text, split->offset), printable(split->cells[0]), printable(split->cells[1]));
}

// Stan's sampler may write its warm-up before the draws, and ADVI writes its mean there.
std::size_t first_stan_draw(std::string_view text, const TableHead& head) {
  const std::size_t first = head.rows[0].offset;
  const std::string_view settings = text.substr(0, first);
  const auto says = [&](const char* setting) { return settings.contains(setting); };
  if (says("method = variational")) return next_line(text, first);
  if (!says("save_warmup = 1") && !says("save_warmup = true")) return first;
  const std::size_t end = text.find("# Adaptation terminated");
  return end == std::string_view::npos ? first : std::max(first, end);
}

}  // namespace

TableHead read_head(std::string_view text, const TableOptions& options) {
  std::size_t offset = 0;
  for (std::size_t i = 0; i < options.skipped_lines && offset < text.size(); ++i) {
    offset = next_line(text, offset);
  }
  std::optional<char> separator = options.separator;
  if (text.substr(offset).starts_with("sep=") && line_end(text, offset) == offset + 5) {
    separator = separator.value_or(text[offset + 4]);
    offset = next_line(text, offset);
  }

  TableHead head{.separator = separator ? *separator : choose_separator(text, offset, options),
                 .decimal_mark = options.decimal_mark};
  head.rows = first_records(text, offset, head.separator);
  if (head.rows.empty()) refuse("the file has no rows");
  if (!separator && !options.decimal_mark && !options.holds_counts && head.separator == ',' &&
      is_one_column_with_commas(text, head.rows)) {
    head = {.separator = ';', .rows = first_records(text, offset, ';')};
  }
  split_header(text, options, head);

  if (const std::size_t first = first_stan_draw(text, head); first != head.rows[0].offset) {
    head.rows = first_records(text, first, head.separator);
    if (head.rows.empty()) refuse("Stan's output has no draws");
  }
  return head;
}

}  // namespace divfit::cli
