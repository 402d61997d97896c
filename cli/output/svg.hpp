// Panels as SVG, with no script, font or style from elsewhere.
#pragma once

#include <string>
#include <string_view>

#include "cli/output/panels.hpp"

namespace divfit::cli {

// One colour each.
inline constexpr std::size_t most_drawn_fits = 6;

// Safe within an element or a quoted attribute.
std::string escaped(std::string_view text);
std::string_view role_colour(int role);

// With `labels`, by role, it has a legend.
std::string svg_picture(const std::vector<Panel>& panels, double width, double height,
                        const std::vector<std::string>& labels = {});

}  // namespace divfit::cli
