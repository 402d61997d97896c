// The files that show a fit: one self-contained HTML page, and its main picture alone.
#pragma once

#include <string>

#include "cli/output/outcome.hpp"

namespace divfit::cli {

std::string html_report(const Outcome& outcome);
std::string svg_plot(const Outcome& outcome);

}  // namespace divfit::cli
