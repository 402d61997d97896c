// The syntax shared by distributions, families and divergences: calls such as binomial(n=4),
// lists such as [0,free], and weighted sums such as 0.6*a+0.4*b.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "divfit/core/arrays.hpp"

namespace divfit::cli {

inline constexpr std::size_t most_expression_bytes = std::size_t{1} << 20;

struct Expression {
  enum class Form { number, call, list, sum };

  Form form = Form::number;
  // Of a call, in lower case with hyphens. A bare word is a call without arguments.
  std::string name;
  double value = 0;
  // The arguments, entries or terms.
  std::vector<Expression> items;

  // As an argument, the name before its '='; as a term, the number before its '*'.
  std::string key;
  std::optional<double> weight;

  // The whole text, which must outlive this, and where in it this part starts.
  std::string_view source;
  std::size_t position = 0;

  bool is_word(std::string_view word) const {
    return form == Form::call && items.empty() && name == word;
  }
  double number() const;
  std::int64_t integer() const;
  // A list of numbers, or one alone.
  Vector numbers() const;
  // A list of rows.
  Matrix matrix() const;

  // Throws std::invalid_argument with the message, the text, and a caret under this part.
  [[noreturn]] void fail(std::string_view message) const;
};

Expression parse_expression(std::string_view text);

// The arguments of a call, matched to `names` by key or else by position.
class Arguments {
 public:
  Arguments(const Expression& call, std::vector<std::string> names);

  // Null if it was left out.
  const Expression* find(std::string_view name) const;
  const Expression& operator[](std::string_view name) const;
  std::optional<double> number_if(std::string_view name) const;
  std::optional<std::int64_t> integer_if(std::string_view name) const;

 private:
  const Expression& call_;
  std::vector<std::string> names_;
  std::vector<const Expression*> given_;
};

}  // namespace divfit::cli
