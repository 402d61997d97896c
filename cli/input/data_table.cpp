// Reads the rows of a table. A line of plain numbers is converted in place; any other is split into
// cells first. Large files are read in pieces, on several threads.
#include "cli/input/data_table.hpp"

#include <iconv.h>
#include <sys/mman.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <memory>

#include "cli/input/layout.hpp"
#include "cli/input/text.hpp"
#include "divfit/core/limits.hpp"

namespace divfit::cli {
namespace {

std::string from_utf16(std::string_view bytes) {
  std::string text(2 * bytes.size(), '\0');
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left > 0) refuse("byte {} is not valid UTF-16", bytes.size() - in_left);
  text.resize(text.size() - out_left);
  return text;
}

// Taking fresh memory in small pages costs about as much as parsing the numbers that fill it.
void prefer_huge_pages(double* numbers, std::size_t count) {
  constexpr std::size_t huge_page = std::size_t{1} << 21;
  void* start = numbers;
  std::size_t bytes = count * sizeof(double);
  if (std::align(huge_page, huge_page, start, bytes) != nullptr)
    madvise(start, bytes, MADV_HUGEPAGE);
}

// The rows that start in one stretch of the text, and their place in the table.
struct Piece {
  std::size_t start = 0;
  std::size_t limit = 0;
  Index first_row = 0;
  // Its lines, which bound its rows.
  Index room = 0;

  Index rows = 0;
  std::size_t end = 0;
  bool is_read = false;
};

Index count_lines(std::string_view text) {
  const char* const bytes = text.data();
  Index count = text.empty() ? 0 : 1;
  // Blocks of a fixed size, with a narrow sum, are what compilers turn into vector instructions.
  constexpr std::size_t block = 128;
  const auto ends_line = [&](std::size_t i) {
    return (bytes[i] == '\n') | ((bytes[i] == '\r') & (bytes[i + 1] != '\n'));
  };
  std::size_t at = 0;
  for (; at + block < text.size(); at += block) {
    unsigned char ends = 0;
    for (std::size_t i = 0; i < block; ++i) ends += ends_line(at + i);
    count += ends;
  }
  for (; at + 1 < text.size(); ++at) count += ends_line(at);
  return count;
}

class RowReader {
 public:
  RowReader(std::string_view text, const TableHead& head, const Selection& selection)
      : text_(text), head_(head), selection_(selection), slots_(head.width, unread) {
    for (std::size_t k = 0; k < selection.columns.size(); ++k) slots_[selection.columns[k]] = k;
  }

  void read(Piece& piece, DataTable& table) const {
    const Index dimension = table.values.cols();
    std::vector<double> row(selection_.columns.size());
    const RecordReader records(text_, head_.separator);
    std::size_t offset = piece.start;
    Index i = piece.first_row;
    for (Record record; offset < piece.limit; ++i) {
      if (!read_plain(offset, row.data())) {
        if (!records.read(offset, piece.limit, record)) break;
        convert(record, row.data());
      }
      for (Index j = 0; j < dimension; ++j) table.values(i, j) = row[j];
      if (table.weights) (*table.weights)[i] = row[dimension];
    }
    piece.rows = i - piece.first_row;
    piece.end = offset;
    piece.is_read = true;
  }

 private:
  static constexpr std::size_t unread = -1;

  // Reads one line and moves past it, unless it needs a closer look.
  bool read_plain(std::size_t& offset, double* row) const {
    const char* at = text_.data() + offset;
    const char* const end = text_.data() + text_.size();
    const char separator = head_.separator;
    const auto is_plain = [&](char c) {
      return c != '"' && c != '\n' && c != '\r' && c != '#' && c != '`';
    };
    for (std::size_t j = 0; j < slots_.size(); ++j) {
      if (j > 0 && (at == end || *at++ != separator)) return false;
      while (at < end && *at == ' ') ++at;
      const bool quoted = at < end && *at == '"';
      if (quoted) ++at;
      if (slots_[j] == unread) {
        while (at < end && is_plain(*at) && (quoted || *at != separator)) ++at;
      } else {
        at = scan_number(at, end, selection_.decimals.mark, row[slots_[j]]);
        if (at == nullptr || !std::isfinite(row[slots_[j]])) return false;
      }
      if (quoted && (at == end || *at++ != '"')) return false;
    }
    while (at < end && (*at == separator || *at == ' ')) ++at;
    if (at < end && *at != '\n' && *at != '\r') return false;
    if (selection_.has_weights && row[selection_.columns.size() - 1] < 0) return false;
    while (at < end && (*at == '\n' || *at == '\r')) ++at;
    offset = at - text_.data();
    return true;
  }

  void convert(const Record& record, double* row) const {
    if (record.filled() > head_.width) {
      refuse("line {} has {} cells, but the table has {} column(s){}",
             line_number(text_, record.offset), record.filled(), head_.width,
             head_.width == 1 && head_.separator == ','
                 ? ". For decimal commas, give --decimal comma"
                 : "");
    }
    for (const std::size_t column : selection_.columns) {
      const std::string_view cell =
          column < record.cells.size() ? record.cells[column].c_str() : "";
      const auto value = column < record.cells.size()
                             ? cell_number(record.cells[column], selection_.decimals)
                             : std::nullopt;
      const bool is_weight = selection_.has_weights && column == selection_.columns.back();
      if (!value || (is_weight && *value < 0)) {
        refuse("{}: {}", cell_place(text_, head_, record, column),
               problem_with(cell, value.has_value()));
      }
      *row++ = *value;
    }
  }

  std::string problem_with(std::string_view cell, bool is_negative) const {
    const std::string shown = printable(cell);
    if (is_negative)
      return fmt::format("'{}' is negative, which a weight or count cannot be", shown);
    if (cell.empty()) return "the cell is empty";
    if (is_missing_cell(cell)) return fmt::format("'{}' is missing or not finite", shown);
    if (!is_numeric_cell(cell)) return fmt::format("'{}' is not a number", shown);
    return fmt::format("'{}' does not suit the decimal mark '{}'. Give --decimal point or comma",
                       shown, selection_.decimals.mark);
  }

  std::string_view text_;
  const TableHead& head_;
  const Selection& selection_;
  // For each column, its place among those read.
  std::vector<std::size_t> slots_;
};

std::vector<Piece> cut_into_pieces(std::string_view text, std::size_t start, Index columns) {
  constexpr std::size_t piece_bytes = std::size_t{1} << 18;
  std::vector<Piece> pieces;
  while (start < text.size()) {
    const std::size_t end = line_end(text, std::min(start + piece_bytes, text.size()));
    pieces.push_back({start, std::min(text.find_first_not_of("\r\n", end), text.size())});
    start = pieces.back().limit;
  }
  tbb::parallel_for(std::size_t{0}, pieces.size(), [&](std::size_t k) {
    const std::string_view part = text.substr(pieces[k].start, pieces[k].limit - pieces[k].start);
    // Each number takes two bytes, so blank lines cannot claim room for a wide table.
    pieces[k].room = std::min(count_lines(part), std::ssize(part) / (2 * columns) + 1);
  });
  for (std::size_t k = 1; k < pieces.size(); ++k) {
    pieces[k].first_row = pieces[k - 1].first_row + pieces[k - 1].room;
  }
  return pieces;
}

// Blank lines and comments leave rows unused at the end of a piece.
void close_gaps(const std::vector<Piece>& pieces, double* column) {
  double* next = column;
  for (const Piece& piece : pieces) {
    const double* const from = column + piece.first_row;
    if (from != next) std::copy_n(from, piece.rows, next);
    next += piece.rows;
  }
}

DataTable read_rows(std::string_view text, const TableHead& head, const Selection& selection) {
  const Index dimension = std::ssize(selection.columns) - (selection.has_weights ? 1 : 0);
  std::vector<Piece> pieces =
      cut_into_pieces(text, head.rows[0].offset, std::ssize(selection.columns));
  const Index room = pieces.back().first_row + pieces.back().room;
  if (room * dimension > limits::entries) {
    refuse("the table is past the limit of {} numbers", limits::entries);
  }
  DataTable table{.values = Matrix(room, dimension)};
  prefer_huge_pages(table.values.data(), table.values.size());
  if (selection.has_weights) table.weights.emplace(room);

  const RowReader reader(text, head, selection);
  std::atomic<bool> has_failed = false;
  tbb::parallel_for(std::size_t{0}, pieces.size(), [&](std::size_t k) {
    try {
      if (!has_failed) reader.read(pieces[k], table);
    } catch (const std::invalid_argument&) {
      has_failed = true;
    }
  });
  // In order, so that the error is the file's first. A piece that began inside a quoted cell is
  // read again.
  Index rows = 0;
  std::size_t start = pieces[0].start;
  for (Piece& piece : pieces) {
    if (std::exchange(piece.start, start) != start || !piece.is_read) reader.read(piece, table);
    start = piece.end;
    rows += piece.rows;
  }
  for (Index j = 0; j < dimension; ++j) close_gaps(pieces, table.values.col(j).data());
  table.values.conservativeResize(rows, dimension);
  if (table.weights) {
    close_gaps(pieces, table.weights->data());
    table.weights->conservativeResize(rows);
  }
  return table;
}

DataTable table_from_text(std::string_view text, const TableOptions& options) {
  if (text.substr(0, 4096).contains('\0')) {
    refuse("this is not a text file. Save or unpack it as CSV");
  }
  const TableHead head = read_head(text, options);
  const Selection selection = select_columns(text, head, options);
  const int cores = tbb::this_task_arena::max_concurrency();
  tbb::task_arena arena(options.threads > 0 ? std::min(options.threads, cores) : cores);
  DataTable table = arena.execute([&] { return read_rows(text, head, selection); });
  table.notes = head.notes;
  for (Index j = 0; j < table.values.cols() && !head.names.empty(); ++j) {
    table.names.push_back(printable(head.names[selection.columns[j]], 1000));
  }
  table.notes.insert(table.notes.end(), selection.notes.begin(), selection.notes.end());
  return table;
}

}  // namespace

DataTable parse_table(std::string_view bytes, const TableOptions& options) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    return table_from_text(from_utf16(bytes), options);
  }
  return table_from_text(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0), options);
}

}  // namespace divfit::cli
