#include "cli/input/number_text.hpp"

#include <algorithm>
#include <cmath>

#include "cli/input/text.hpp"

namespace divfit::cli {
namespace {

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::size_t leading_digits(std::string_view text) {
  return std::ranges::find_if_not(text, is_digit) - text.begin();
}

// The text without the marks between its thousands, if they are in their proper places.
std::string without_thousands(std::string_view text, Decimals decimals) {
  const std::size_t lead = leading_digits(text);
  if (lead == 0 || lead > 3 || text[0] == '0') return std::string(text);
  const char* const other_mark = decimals.mark == '.' ? "," : ".";
  for (const std::string_view gap : {other_mark, " ", "\u00A0", "\u202F", "'", "’"}) {
    std::string digits(text.substr(0, lead));
    std::string_view rest = text.substr(lead);
    while (rest.starts_with(gap) && leading_digits(rest.substr(gap.size())) == 3) {
      digits += rest.substr(gap.size(), 3);
      rest.remove_prefix(gap.size() + 3);
    }
    const bool could_be_fraction = gap == other_mark && digits.size() == lead + 3 && rest.empty();
    if (digits.size() > lead && (decimals.is_certain || !could_be_fraction)) return digits += rest;
  }
  return std::string(text);
}

}  // namespace

std::optional<double> cell_number(std::string_view cell, Decimals decimals) {
  cell = trimmed(cell);
  const bool negative = take_prefix(cell, "-") || take_prefix(cell, "−");
  if (!negative) take_prefix(cell, "+");
  if (cell.empty() || cell[0] == '-' || cell.back() == ',') return std::nullopt;
  const std::string plain = without_thousands(cell, decimals);
  const char* const end = plain.data() + plain.size();
  double value = 0;
  if (scan_number(plain.data(), end, decimals.mark, value) != end) return std::nullopt;
  if (!std::isfinite(value)) return std::nullopt;
  return negative ? -value : value;
}

bool is_numeric_cell(std::string_view cell) {
  return cell_number(cell, {'.'}) || cell_number(cell, {','});
}

bool is_ambiguous_cell(std::string_view cell) {
  const auto by_point = cell_number(cell, {'.', true});
  const auto by_comma = cell_number(cell, {',', true});
  return by_point && by_comma && *by_point != *by_comma;
}

bool is_missing_cell(std::string_view cell) {
  constexpr std::string_view stand_ins[] = {
      "",          "na",      "n/a",     "n.a.",  "<na>",  "nan",    "-nan",
      "null",      "none",    "nil",     "inf",   "-inf",  "+inf",   "infinity",
      "-infinity", "missing", "-",       "--",    "—",     ".",      "?",
      "#n/a",      "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"};
  return std::ranges::contains(stand_ins, lower_case(trimmed(cell)));
}

bool is_label_cell(std::string_view cell) {
  cell = trimmed(cell);
  if (is_missing_cell(cell) || is_numeric_cell(cell)) return false;
  const auto dividers = std::ranges::count_if(cell, [](char c) { return c == '-' || c == '/'; });
  const bool is_moment = dividers > 1 || cell.contains(':');
  const std::size_t start = cell.find_first_not_of("+-−.,$€£<>=~( ");
  if (is_moment || start == std::string_view::npos) return true;
  const std::string_view first = cell.substr(start, 3);
  return !is_digit(first[0]) && !(first >= "０" && first <= "９");
}

}  // namespace divfit::cli
