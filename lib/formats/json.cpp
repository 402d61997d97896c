#include "lib/formats/json.hpp"

#include <algorithm>
#include <cmath>

#include "divfit/core/limits.hpp"
#include "lib/core/checks.hpp"

namespace divfit {
namespace {

std::string compact_json(const JsonOut& value) {
  return value.dump(-1, ' ', false, JsonOut::error_handler_t::replace);
}

void append_json(const JsonOut& value, const std::string& indent, std::string& text) {
  if (value.is_primitive() || value.empty() || (value.is_array() && value.front().is_primitive())) {
    text += compact_json(value);
    return;
  }
  const std::string inner = indent + "  ";
  text += value.is_array() ? '[' : '{';
  for (auto item = value.begin(); item != value.end(); ++item) {
    text += (item == value.begin() ? "\n" : ",\n") + inner;
    if (value.is_object()) text += '"' + item.key() + "\": ";
    append_json(*item, inner, text);
  }
  text += '\n' + indent + (value.is_array() ? ']' : '}');
}

void check_json_nesting(std::string_view text) {
  // Each mixture takes an object and a list, around a few levels of the fit and of a matrix.
  constexpr Index most_levels = 2 * limits::nesting + 8;
  Index level = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') {
      in_string = !in_string;
    } else if (in_string) {
      i += text[i] == '\\' ? 1 : 0;
    } else if (text[i] == ']' || text[i] == '}') {
      --level;
    } else if ((text[i] == '[' || text[i] == '{') && ++level > most_levels) {
      reject("the JSON is nested past the limit of {} levels", most_levels);
    }
  }
}

}  // namespace

JsonOut json_number(double value) {
  if (std::isinf(value)) return value > 0 ? "inf" : "-inf";
  return value;
}

JsonOut json_numbers(const VectorView& values) {
  JsonOut list = JsonOut::array();
  for (const double value : values) list.push_back(json_number(value));
  return list;
}

JsonOut json_rows(const MatrixView& matrix) {
  JsonOut rows = JsonOut::array();
  for (Index i = 0; i < matrix.rows(); ++i) rows.push_back(json_numbers(matrix.row(i).transpose()));
  return rows;
}

std::string json_text(const JsonOut& value) {
  std::string text;
  append_json(value, "", text);
  return text += '\n';
}

nlohmann::json parse_json(std::string_view text) {
  check_json_nesting(text);
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view message = error.what();
    reject("not valid JSON: {:.300}", message.substr(message.find("] ") + 2));
  }
}

void JsonField::fail(std::string_view problem) const {
  reject("{} {}", path_.empty() ? "the document" : path_, problem);
}

std::optional<JsonField> JsonField::find(const std::string& key) const {
  if (!value_->is_object()) fail("must be an object");
  const auto found = value_->find(key);
  if (found == value_->end()) return std::nullopt;
  return JsonField(*found, path_.empty() ? key : path_ + '.' + key);
}

JsonField JsonField::operator[](const std::string& key) const {
  if (const auto field = find(key)) return *field;
  fail("has no \"" + key + '"');
}

Index JsonField::size() const {
  if (!value_->is_array()) fail("must be a list");
  return std::ssize(*value_);
}

JsonField JsonField::item(Index index) const {
  return {value_->at(index), fmt::format("{}[{}]", path_, index)};
}

double JsonField::number() const {
  if (value_->is_number()) return value_->get<double>();
  if (value_->is_null()) return std::nan("");
  if (*value_ == "inf") return infinity;
  if (*value_ == "-inf") return -infinity;
  fail("must be a number");
}

std::int64_t JsonField::integer() const {
  const double value = number();
  if (value != std::floor(value) || std::abs(value) > 0x1p53) {
    fail(fmt::format("is {}, but must be a whole number within ±2^53", value));
  }
  return static_cast<std::int64_t>(value);
}

bool JsonField::flag() const {
  if (!value_->is_boolean()) fail("must be true or false");
  return value_->get<bool>();
}

std::string JsonField::text() const {
  if (!value_->is_string()) fail("must be a string");
  return value_->get<std::string>();
}

Vector JsonField::numbers() const {
  if (value_->is_number()) return Vector::Constant(1, number());
  Vector values(size());
  for (Index i = 0; i < values.size(); ++i) {
    const auto& entry = (*value_)[i];
    values[i] = entry.is_number() ? entry.get<double>() : item(i).number();
  }
  return values;
}

Matrix JsonField::matrix(Index rows, bool triangular) const {
  if (size() != rows || rows == 0) fail(fmt::format("has {} rows, but needs {}", size(), rows));
  // Every row is measured first, so that the matrix is never much larger than its text.
  const Index columns = triangular ? rows : item(0).size();
  for (Index i = 0; i < rows; ++i) {
    const Index length = triangular ? i + 1 : columns;
    if (item(i).size() == length) continue;
    item(i).fail(fmt::format("has {} entries, but needs {}", item(i).size(), length));
  }
  Matrix values = Matrix::Zero(rows, columns);
  for (Index i = 0; i < rows; ++i) {
    values.row(i).head(triangular ? i + 1 : columns) = item(i).numbers();
  }
  return values;
}

}  // namespace divfit
