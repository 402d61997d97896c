// A table from the names of calls to the functions that build them.
#pragma once

#include <algorithm>
#include <span>

#include "cli/input/expression.hpp"
#include "cli/input/text.hpp"

namespace divfit::cli {

template <class Result>
struct Spelling {
  std::string_view name;
  Result (*build)(const Expression& call);
  std::string_view alias = {};
};

// `noun` says what the table holds, for messages.
template <class Result>
Result build_from(std::span<const Spelling<Result>> table, std::string_view noun,
                  const Expression& call) {
  if (call.form != Expression::Form::call) call.fail(fmt::format("expected a {}", noun));
  std::vector<std::string> names;
  for (const auto& [name, build, alias] : table) {
    if (call.name == name || call.name == alias) return build(call);
    names.emplace_back(name);
  }
  call.fail(
      fmt::format("unknown {} '{}'. {}", noun, printable(call.name), suggestion(call.name, names)));
}

}  // namespace divfit::cli
