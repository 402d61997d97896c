#include "cli/input/expression.hpp"

#include <algorithm>
#include <cmath>

#include "cli/input/number_text.hpp"
#include "cli/input/text.hpp"
#include "divfit/core/limits.hpp"

namespace divfit::cli {
namespace {

class ExpressionParser {
 public:
  explicit ExpressionParser(std::string_view text) : text_(text) {}

  Expression whole() {
    Expression expression = sum(0);
    if (peek() != '\0' || at_ < text_.size()) here().fail("expected the end here");
    return expression;
  }

 private:
  char peek() {
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
    return at_ < text_.size() ? text_[at_] : '\0';
  }

  bool take(std::string_view token) {
    peek();
    if (!text_.substr(at_).starts_with(token)) return false;
    at_ += token.size();
    return true;
  }

  Expression here(Expression::Form form = Expression::Form::number) {
    peek();
    return {.form = form, .source = text_, .position = at_};
  }

  Expression sum(Index depth) {
    if (depth > limits::nesting) {
      here().fail(fmt::format("nested past the limit of {} levels", limits::nesting));
    }
    Expression total = here(Expression::Form::sum);
    do {
      total.items.push_back(term(depth));
    } while (take("+"));
    if (total.items.size() == 1 && !total.items[0].weight) return std::move(total.items[0]);
    return total;
  }

  Expression term(Index depth) {
    Expression first = atom(depth);
    if (!take("*")) return first;
    Expression second = atom(depth);
    if (first.form != Expression::Form::number) std::swap(first, second);
    second.weight = first.number();
    return second;
  }

  Expression atom(Index depth) {
    if (take("(")) {
      Expression inner = sum(depth + 1);
      if (!take(")")) here().fail("expected ')'");
      return inner;
    }
    if (Expression list = here(Expression::Form::list); take("[")) {
      list.items = items("]", depth + 1);
      return list;
    }
    if (!is_letter(peek())) return fraction();
    Expression call = here(Expression::Form::call);
    call.name = word();
    if (call.name == "inf" || call.name == "infinity") {
      at_ = call.position;
      return fraction();
    }
    if (take("(")) call.items = items(")", depth + 1);
    return call;
  }

  std::string word() {
    const std::size_t start = at_;
    const auto in_word = [](char c) { return is_letter(c) || is_digit(c) || c == '-' || c == '_'; };
    while (at_ < text_.size() && in_word(text_[at_])) ++at_;
    std::string name = lower_case(text_.substr(start, at_ - start));
    std::ranges::replace(name, '_', '-');
    return name;
  }

  std::vector<Expression> items(std::string_view close, Index depth) {
    std::vector<Expression> list;
    while (!take(close)) {
      const std::size_t start = here().position;
      std::string key = word();
      if (key.empty() || close != ")" || !take("=")) at_ = start, key.clear();
      list.push_back(sum(depth));
      list.back().key = key;
      if (!key.empty()) list.back().position = start;
      if (peek() != close[0] && !take(",")) here().fail(fmt::format("expected ',' or '{}'", close));
    }
    return list;
  }

  Expression fraction() {
    Expression number = here();
    number.value = literal();
    if (take("/")) number.value /= literal();
    if (std::isnan(number.value)) number.fail("this is not a number");
    return number;
  }

  double literal() {
    const bool negative = take("-") || take("−");
    if (!negative) take("+");
    const Expression place = here();
    double value = 0;
    const char* const start = text_.data() + at_;
    const char* const end = scan_number(start, text_.data() + text_.size(), '.', value);
    if (end == nullptr || *start == '-') place.fail("expected a number or a name");
    if (std::isinf(value) && !is_letter(*start)) place.fail("this number is too large");
    at_ += end - start;
    return negative ? -value : value;
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace

Expression parse_expression(std::string_view text) {
  if (text.size() > most_expression_bytes) {
    refuse("the expression has {} bytes, past the limit of {}", text.size(), most_expression_bytes);
  }
  return ExpressionParser(text).whole();
}

void Expression::fail(std::string_view message) const {
  constexpr std::size_t context = 50;
  const std::size_t start = position - std::min(position, context);
  const std::string before =
      (start > 0 ? "…" : "") + printable(source.substr(start, position - start));
  refuse("{}\n  {}{}\n  {:{}}^", message, before, printable(source.substr(position), context), "",
         display_width(before));
}

double Expression::number() const {
  if (form != Form::number) fail("expected a number");
  return value;
}

std::int64_t Expression::integer() const {
  if (number() != std::floor(value)) fail(fmt::format("expected a whole number, not {}", value));
  if (std::abs(value) > 0x1p53) fail(fmt::format("{} is past the limit of 2^53", value));
  return static_cast<std::int64_t>(value);
}

Vector Expression::numbers() const {
  if (form != Form::list) return Vector::Constant(1, number());
  Vector values(items.size());
  for (Index i = 0; i < values.size(); ++i) values[i] = items[i].number();
  return values;
}

Matrix Expression::matrix() const {
  if (form == Form::number) return Matrix::Constant(1, 1, value);
  if (form != Form::list || items.empty()) fail("expected rows, such as [[1,0],[0,1]]");
  const std::size_t columns = items[0].items.size();
  for (const Expression& row : items) {
    if (row.form != Form::list) row.fail("expected a row, such as [1,0]");
    if (row.items.size() != columns) row.fail(fmt::format("expected {} entries", columns));
  }
  Matrix values(items.size(), columns);
  for (Index i = 0; i < values.rows(); ++i) values.row(i) = items[i].numbers();
  return values;
}

Arguments::Arguments(const Expression& call, std::vector<std::string> names)
    : call_(call), names_(std::move(names)), given_(names_.size()) {
  for (const Expression& item : call.items) {
    if (names_.empty()) item.fail(call.name + " takes no arguments");
    if (item.key.empty()) continue;
    const std::size_t slot = std::ranges::find(names_, item.key) - names_.begin();
    if (slot == names_.size()) {
      item.fail(fmt::format("{} has no argument '{}'. {}", call.name, printable(item.key),
                            suggestion(item.key, names_)));
    }
    if (std::exchange(given_[slot], &item) != nullptr) item.fail(item.key + " is given twice");
  }
  for (const Expression& item : call.items) {
    if (!item.key.empty()) continue;
    const auto vacant = std::ranges::find(given_, nullptr);
    if (vacant == given_.end()) {
      item.fail(fmt::format("too many arguments for {}({})", call.name, fmt::join(names_, ", ")));
    }
    *vacant = &item;
  }
}

const Expression* Arguments::find(std::string_view name) const {
  return given_.at(std::ranges::find(names_, name) - names_.begin());
}

const Expression& Arguments::operator[](std::string_view name) const {
  if (const Expression* given = find(name)) return *given;
  call_.fail(fmt::format("{} needs its {}", call_.name, name));
}

std::optional<double> Arguments::number_if(std::string_view name) const {
  const Expression* given = find(name);
  if (given == nullptr || given->is_word("free")) return std::nullopt;
  return given->number();
}

std::optional<std::int64_t> Arguments::integer_if(std::string_view name) const {
  if (!number_if(name)) return std::nullopt;
  return find(name)->integer();
}

}  // namespace divfit::cli
