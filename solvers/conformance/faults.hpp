// Collects the faults that a conformance check finds.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <string>
#include <string_view>
#include <vector>

namespace divfit {

struct Faults {
  void require(bool holds, std::string_view rule) {
    if (!holds) lines.push_back(fmt::format("{}: {}", subject, rule));
  }

  void require_near(std::string_view what, double found, double expected, double tolerance) {
    if (found == expected || std::abs(found - expected) <= tolerance) return;
    lines.push_back(fmt::format("{}: {} is {}, but should be {}", subject, what, found, expected));
  }

  std::string subject;
  std::vector<std::string> lines;
};

}  // namespace divfit
