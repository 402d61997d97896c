// Reads the rows of a table. A line of plain numbers is converted in place; any other is split into
// cells first. Large files are read in pieces, on several threads.
#include "cli/input/data_table.hpp"

#include <iconv.h>
#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <memory>
#include <thread>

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

// The rows that start in one stretch of the text, one after another.
struct Piece {
  std::vector<double> numbers;
  std::size_t end = 0;
};

class RowReader {
 public:
  RowReader(std::string_view text, const TableHead& head, const Selection& selection)
      : text_(text), head_(head), selection_(selection), slots_(head.width, unread) {
    for (std::size_t k = 0; k < selection.columns.size(); ++k) slots_[selection.columns[k]] = k;
  }

  Piece read(std::size_t offset, std::size_t limit) const {
    const std::size_t count = selection_.columns.size();
    const std::size_t row_bytes =
        (head_.rows.back().offset - head_.rows[0].offset) / head_.rows.size();
    Piece piece;
    piece.numbers.reserve((limit - std::min(offset, limit)) /
                          std::max(row_bytes * 7 / 8, 2 * count) * count);
    prefer_huge_pages(piece.numbers.data(), piece.numbers.capacity());
    std::vector<double> row(count);
    const RecordReader records(text_, head_.separator);
    for (Record record; offset < limit;) {
      if (!read_plain(offset, row.data())) {
        if (!records.read(offset, limit, record)) break;
        convert(record, row.data());
      }
      for (const double value : row) piece.numbers.push_back(value);
    }
    piece.end = offset;
    return piece;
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

std::vector<Piece> read_pieces(std::string_view text, std::size_t first, const RowReader& reader,
                               int threads) {
  constexpr std::size_t least_bytes = std::size_t{1} << 19;
  const std::size_t cores = std::max(1U, std::thread::hardware_concurrency());
  const std::size_t most = threads > 0 ? std::min<std::size_t>(threads, cores) : cores;
  const std::size_t count = std::clamp<std::size_t>((text.size() - first) / least_bytes, 1, most);
  std::vector<std::size_t> starts{first};
  for (std::size_t k = 1; k <= count; ++k) {
    const std::size_t end =
        line_end(text, k < count ? first + (text.size() - first) / count * k : text.size());
    starts.push_back(std::min(text.find_first_not_of("\r\n", end), text.size()));
  }
  std::vector<std::future<Piece>> guesses;
  for (std::size_t k = 0; k < count; ++k) {
    guesses.push_back(std::async(k == 0 ? std::launch::deferred : std::launch::async,
                                 [&, k] { return reader.read(starts[k], starts[k + 1]); }));
  }
  std::vector<Piece> pieces;
  for (std::size_t k = 0; k < count; ++k) {
    // A piece that began inside a quoted cell is read again.
    const bool holds = k == 0 || pieces.back().end == starts[k];
    pieces.push_back(holds ? guesses[k].get() : reader.read(pieces.back().end, starts[k + 1]));
  }
  return pieces;
}

DataTable table_from_text(std::string_view text, const TableOptions& options) {
  if (text.substr(0, 4096).find('\0') != std::string_view::npos) {
    refuse("this is not a text file. Save or unpack it as CSV");
  }
  const TableHead head = read_head(text, options);
  const Selection selection = select_columns(text, head, options);
  const std::vector<Piece> pieces =
      read_pieces(text, head.rows[0].offset, RowReader(text, head, selection), options.threads);

  const Index count = std::ssize(selection.columns);
  const Index dimension = count - (selection.has_weights ? 1 : 0);
  Index rows = 0;
  for (const Piece& piece : pieces) rows += std::ssize(piece.numbers) / count;
  if (rows * dimension > limits::entries) {
    refuse("the table is past the limit of {} numbers", limits::entries);
  }
  DataTable table{.values = Matrix(rows, dimension), .notes = head.notes};
  prefer_huge_pages(table.values.data(), table.values.size());
  if (selection.has_weights) table.weights.emplace(rows);
  Index i = 0;
  for (const Piece& piece : pieces) {
    for (auto row = piece.numbers.begin(); row != piece.numbers.end(); row += count, ++i) {
      for (Index j = 0; j < dimension; ++j) table.values(i, j) = row[j];
      if (table.weights) (*table.weights)[i] = row[dimension];
    }
  }
  for (Index j = 0; j < dimension && !head.names.empty(); ++j) {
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
