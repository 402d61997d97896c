// Results as text for a terminal: aligned tables, a small chart and a verdict.
#pragma once

#include <string>

#include "cli/output/outcome.hpp"

namespace divfit::cli {

std::string aligned(const TextTable& table);
std::string terminal_text(const Outcome& outcome);

}  // namespace divfit::cli
