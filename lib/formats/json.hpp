// JSON values with non-finite numbers, and a reader whose errors give the path of the bad field.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "divfit/core/arrays.hpp"

namespace divfit {

// Written in the order of insertion. Reading uses a tree, since this type's look-up is linear.
using JsonOut = nlohmann::ordered_json;

// Infinities are the strings "inf" and "-inf", and NaN is null.
JsonOut json_number(double value);
JsonOut json_numbers(const VectorView& values);
JsonOut json_rows(const MatrixView& matrix);
// Indented, with each list of numbers on one line.
std::string json_text(const JsonOut& value);

// Refuses deep nesting before it builds anything.
nlohmann::json parse_json(std::string_view text);

class JsonField {
 public:
  JsonField(const nlohmann::json& value, std::string path)
      : value_(&value), path_(std::move(path)) {}

  std::optional<JsonField> find(const std::string& key) const;
  JsonField operator[](const std::string& key) const;
  // The length of a list, and one of its items.
  Index size() const;
  JsonField item(Index index) const;

  double number() const;
  std::int64_t integer() const;
  bool flag() const;
  std::string text() const;
  // A lone number counts as a list of one.
  Vector numbers() const;
  // A list of `rows` rows. If triangular, row i holds only its first i + 1 entries.
  Matrix matrix(Index rows, bool triangular = false) const;

  [[noreturn]] void fail(std::string_view problem) const;

 private:
  const nlohmann::json* value_;
  std::string path_;
};

}  // namespace divfit
