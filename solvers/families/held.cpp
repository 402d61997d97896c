#include "divfit/families/held.hpp"

#include "lib/core/checks.hpp"

namespace divfit {

std::optional<double> Held::operator[](Index entry) const {
  if (listed() == 1) return entries_.front();
  return entry < listed() ? entries_[entry] : std::nullopt;
}

Index Held::count(Index size) const {
  Index held = 0;
  for (Index entry = 0; entry < size; ++entry) held += (*this)[entry].has_value();
  return held;
}

Vector Held::applied_to(Vector values, std::string_view argument) const {
  if (listed() > 1) require_size(argument, listed(), values.size());
  for (Index entry = 0; entry < values.size(); ++entry) {
    if (const auto value = (*this)[entry]) require_finite(argument, values[entry] = *value);
  }
  return values;
}

std::string Held::describe() const {
  if (!any()) return "";
  std::string text;
  for (const auto& entry : entries_) {
    text += (text.empty() ? "" : ",") + (entry ? fmt::format("{}", *entry) : "free");
  }
  return listed() == 1 ? text : "[" + text + "]";
}

}  // namespace divfit
