#include "cli/input/text.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace divfit::cli {
namespace {

bool continues_character(char c) { return (c & 0xC0) == 0x80; }

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::ranges::iota(row, 0);
  for (const char c : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = std::exchange(diagonal, row[j]) + (c == to[j - 1] ? 0 : 1);
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = is_letter(c) ? static_cast<char>(c | 0x20) : c;
  return lower;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::size_t display_width(std::string_view text) {
  return text.size() - std::ranges::count_if(text, continues_character);
}

std::string printable(std::string_view text, std::size_t most) {
  std::string shown;
  for (; !text.empty() && most > 0; --most) {
    const auto lead = static_cast<unsigned char>(text[0]);
    const std::string_view character = text.substr(0, std::max(1, std::countl_one(lead)));
    const bool valid = lead < 0x80 || (lead >= 0xC2 && lead <= 0xF4 &&
                                       std::ssize(character) == std::countl_one(lead) &&
                                       display_width(character) == 1);
    shown += !valid ? "�" : lead < 0x20 || lead == 0x7F ? " " : character;
    text.remove_prefix(valid ? character.size() : 1);
  }
  return text.empty() ? shown : shown + "…";
}

std::string suggestion(std::string_view typed, const std::vector<std::string>& valid) {
  constexpr std::size_t most_compared = 40;
  constexpr std::size_t most_listed = 24;
  const std::string word = lower_case(typed.substr(0, most_compared));
  std::size_t least = (word.size() - std::ranges::count(word, '-')) / 3 + 2;
  std::string nearest;
  std::vector<std::string> listed;
  for (const std::string& name : valid) {
    const std::string other = lower_case(name.substr(0, most_compared));
    const bool is_start = word.size() > 2 && other.starts_with(word);
    const std::size_t distance = is_start ? 1 : edit_distance(word, other);
    if (distance < std::min(least, word.size())) least = distance, nearest = name;
    if (listed.size() < most_listed) listed.push_back(printable(name));
  }
  if (!nearest.empty()) return fmt::format("Did you mean '{}'?", printable(nearest));
  if (valid.size() > most_listed) listed.emplace_back("…");
  return valid.empty() ? "There are none."
                       : fmt::format("Choose from: {}.", fmt::join(listed, ", "));
}

}  // namespace divfit::cli
