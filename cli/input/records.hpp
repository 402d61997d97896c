// Delimited text as records of cells, quoted as in RFC 4180, without its blank lines and comments.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace divfit::cli {

struct Record {
  std::vector<std::string> cells;
  // Where it starts in the text.
  std::size_t offset = 0;
  // Whether a blank line or a comment comes just before it, and the last such comment.
  bool follows_gap = false;
  std::string_view comment;

  // The number of cells up to the last that is not empty.
  std::size_t filled() const;
};

class RecordReader {
 public:
  // A space as the separator stands for any run of spaces.
  RecordReader(std::string_view text, char separator) : text_(text), separator_(separator) {}

  // Reads the next record that starts in [offset, limit), if any, and moves `offset` past it.
  bool read(std::size_t& offset, std::size_t limit, Record& record) const;

 private:
  void split(std::size_t& offset, Record& record) const;

  std::string_view text_;
  char separator_;
};

// Where the line that holds `offset` ends, and where the next one starts. Any line end will do.
std::size_t line_end(std::string_view text, std::size_t offset);
std::size_t next_line(std::string_view text, std::size_t offset);
// Counted from 1.
std::size_t line_number(std::string_view text, std::size_t offset);

}  // namespace divfit::cli
