#include "cli/input/records.hpp"

#include <algorithm>

#include "cli/input/number_text.hpp"
#include "cli/input/text.hpp"
#include "divfit/core/limits.hpp"

namespace divfit::cli {
namespace {

constexpr std::size_t most_record_bytes = std::size_t{1} << 25;

// A spreadsheet's #N/A is a missing number, not a comment.
bool is_comment(std::string_view line) {
  if (line.starts_with("```")) return true;
  return line.starts_with('#') && !is_missing_cell(line.substr(0, line.find_first_of(",;\t| ")));
}

}  // namespace

std::size_t Record::filled() const {
  std::size_t count = cells.size();
  while (count > 0 && cells[count - 1].empty()) --count;
  return count;
}

std::size_t line_end(std::string_view text, std::size_t offset) {
  const auto ends = [](char c) { return c == '\n' || c == '\r'; };
  return std::find_if(text.begin() + offset, text.end(), ends) - text.begin();
}

std::size_t next_line(std::string_view text, std::size_t offset) {
  const std::size_t end = line_end(text, offset);
  return std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
}

std::size_t line_number(std::string_view text, std::size_t offset) {
  std::size_t number = 1;
  for (std::size_t at = 0; line_end(text, at) < offset; at = next_line(text, at)) ++number;
  return number;
}

void RecordReader::split(std::size_t& offset, Record& record) const {
  record.offset = offset;
  record.cells.clear();
  const auto fail = [&](const std::string& problem) {
    refuse("line {} {}", line_number(text_, record.offset), problem);
  };
  const std::string_view row = text_.substr(offset, most_record_bytes);
  std::size_t at = 0;
  do {
    at = std::min(row.find_first_not_of(separator_ == '\t' ? " " : " \t", at), row.size());
    std::string cell;
    // Only a quote at the start of a cell opens one, and a doubled quote stands for itself.
    for (bool is_doubled = false; row.substr(at).starts_with('"'); is_doubled = true) {
      const std::size_t close = row.find('"', at + 1);
      if (close == std::string_view::npos) fail("opens a quote that is never closed");
      cell += row.substr(at + (is_doubled ? 0 : 1), close - at - (is_doubled ? 0 : 1));
      at = close + 1;
    }
    const auto ends = [&](char c) { return c == separator_ || c == '\n' || c == '\r'; };
    const std::size_t end = std::find_if(row.begin() + at, row.end(), ends) - row.begin();
    if (end == most_record_bytes || std::ssize(record.cells) == limits::dimension) {
      fail(fmt::format("is past the limit of {} columns or {} bytes", limits::dimension,
                       most_record_bytes));
    }
    record.cells.emplace_back(trimmed(cell += row.substr(at, end - at)));
    at = end;
  } while (at < row.size() && row[at] == separator_ && ++at > 0);
  offset = next_line(text_, offset + at);
}

bool RecordReader::read(std::size_t& offset, std::size_t limit, Record& record) const {
  record.follows_gap = false;
  record.comment = {};
  for (; offset < limit; record.follows_gap = true) {
    const std::string_view line = trimmed(text_.substr(offset, line_end(text_, offset) - offset));
    if (line.empty() || is_comment(line)) {
      if (!line.empty()) record.comment = line;
      offset = next_line(text_, offset);
      continue;
    }
    split(offset, record);
    // A lone "" is how pandas writes a missing value in a single column.
    if (record.filled() > 0 || record.cells.size() == 1) return true;
  }
  return false;
}

}  // namespace divfit::cli
