#include "cli/output/svg.hpp"

#include <algorithm>
#include <cmath>

#include "cli/input/text.hpp"

namespace divfit::cli {
namespace {

constexpr double character_width = 7.2;

struct Tick {
  double value;
  std::string label;
};

// About `count` multiples of 1, 2 or 5 times a power of ten.
std::vector<Tick> ticks(Range range, double count, bool whole) {
  const double rough = range.width() / count;
  const double power = std::pow(10, std::floor(std::log10(rough)));
  const double factor = rough > 7 * power     ? 10
                        : rough > 3 * power   ? 5
                        : rough > 1.4 * power ? 2
                                              : 1;
  const double step = std::max(factor * power, whole ? 1.0 : 0.0);
  const double largest = std::max(std::abs(range.lower), std::abs(range.upper));
  const int digits = std::max(6, 2 + static_cast<int>(std::log10(largest / step)));
  std::vector<Tick> list;
  for (int k = 0; k < 3 * count; ++k) {
    const double value = (std::ceil(range.lower / step) + k) * step;
    if (value <= range.upper) list.push_back({value, fmt::format("{:.{}g}", value + 0.0, digits)});
  }
  return list;
}

double widest_label(const std::vector<Tick>& list) {
  std::size_t most = 0;
  for (const Tick& tick : list) most = std::max(most, tick.label.size());
  return character_width * most;
}

// Draws within an inner viewport of this size, which clips what lies outside.
struct Canvas {
  const Panel& panel;
  double width;
  double height;

  double across(double x) const { return width * std::clamp(panel.x.share(x), -1.0, 2.0); }
  double down(double y) const { return height * (1 - std::clamp(panel.y.share(y), -1.0, 2.0)); }

  std::string path(const Series& series, std::string_view after_each = "") const {
    std::string data;
    bool starts = true;
    for (std::size_t i = 0; i < series.x.size(); ++i) {
      const bool breaks = std::isnan(series.x[i]) || std::isnan(series.y[i]);
      if (!breaks) {
        data += fmt::format("{}{:.1f} {:.1f}{}", starts ? 'M' : 'L', across(series.x[i]),
                            down(series.y[i]), after_each);
      }
      starts = breaks || !after_each.empty();
    }
    return data;
  }

  std::string bars(const Series& series) const {
    std::string data;
    for (std::size_t i = 0; i < series.x.size(); ++i) {
      if (series.y[i] <= 0) continue;
      data += fmt::format("M{:.1f} {:.1f}V{:.1f}H{:.1f}V{:.1f}Z",
                          across(series.x[i] - series.width / 2), height, down(series.y[i]),
                          across(series.x[i] + series.width / 2), height);
    }
    return data;
  }

  std::string draw(const Series& series) const {
    const auto stroke = [&](const std::string& data, double thickness, double opacity) {
      return fmt::format(R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}" opacity="{}"/>)",
                         data, role_colour(series.role), thickness, opacity);
    };
    const auto fill = [](const std::string& data) {
      return fmt::format(R"(<path d="{}" fill="#d5dae1" stroke="#b4bcc7" stroke-width="0.7"/>)",
                         data);
    };
    switch (series.mark) {
      case Mark::bars:
        return fill(bars(series));
      case Mark::area:
        return fill(path(series) + fmt::format("V{:.1f}H0Z", height));
      case Mark::markers:
        return stroke(path(series), 1.5, 0.55) +
               stroke(path(series, "h0"), series.x.size() > 25 ? 5 : 9, 1);
      case Mark::dots:
        return stroke(path(series, "h0"), 3, 0.55);
      case Mark::line:
        break;
    }
    // Worse fits are drawn later and thinner, so that curves which coincide all show.
    return stroke(path(series), std::max(3.2 - 0.6 * series.role, 1.1), 1);
  }
};

std::string label_at(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     escaped(text));
}

std::string draw_panel(const Panel& panel, double width, double height) {
  constexpr double top = 10;
  const auto y_ticks = ticks(panel.y, height / 70, false);
  const double left = 30 + std::max(widest_label(y_ticks), 4 * character_width);
  const Canvas canvas{panel, width - left - 14, height - top - 44};
  auto x_ticks = ticks(panel.x, canvas.width / 60, panel.has_whole_x);
  x_ticks =
      ticks(panel.x, canvas.width / std::max(60.0, 1.8 * widest_label(x_ticks)), panel.has_whole_x);

  std::string grid;
  std::string axis = fmt::format("M0 {:.1f}H{:.1f}", canvas.height, canvas.width);
  std::string text;
  for (const auto& [value, label] : y_ticks) {
    grid += fmt::format("M0 {:.1f}H{:.1f}", canvas.down(value), canvas.width);
    text += label_at(-7, canvas.down(value) + 4, "end", label);
  }
  for (const auto& [value, label] : x_ticks) {
    axis += fmt::format("M{:.1f} {:.1f}v4", canvas.across(value), canvas.height);
    text += label_at(canvas.across(value), canvas.height + 18, "middle", label);
  }
  text += label_at(canvas.width / 2, canvas.height + 37, "middle",
                   printable(panel.x_label, canvas.width / character_width));
  text += fmt::format(R"svg(<g transform="rotate(-90)">{}</g>)svg",
                      label_at(-canvas.height / 2, 14 - left, "middle",
                               printable(panel.y_label, canvas.height / character_width)));
  std::string marks;
  for (const Series& series : panel.series) marks += canvas.draw(series) + '\n';
  return fmt::format(R"svg(<g transform="translate({:.1f} {})"><path d="{}" stroke="#eceef1"/>
<svg width="{:.1f}" height="{:.1f}" stroke-linecap="round" stroke-linejoin="round">
{}</svg><path d="{}" stroke="#6b7480"/>{}</g>)svg",
                     left, top, grid, canvas.width, canvas.height, marks, axis, text);
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : printable(text, text.size())) {
    safe += c == '&'   ? "&amp;"
            : c == '<' ? "&lt;"
            : c == '>' ? "&gt;"
            : c == '"' ? "&quot;"
                       : std::string(1, c);
  }
  return safe;
}

std::string_view role_colour(int role) {
  // Grey, then Okabe and Ito's colours, which colour-blind readers can tell apart.
  constexpr std::string_view colours[most_drawn_fits + 1] = {
      "#9aa4b1", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"};
  return colours[role];
}

std::string svg_picture(const std::vector<Panel>& panels, double width, double height,
                        const std::vector<std::string>& labels) {
  const std::size_t columns = std::clamp<std::size_t>(panels.size(), 1, 3);
  const double full_width = columns * width;
  std::string body;
  double x = 56;
  double y = 0;
  for (int role = 0; role < std::ssize(labels); ++role) {
    if (labels[role].empty()) continue;
    const std::string label = printable(labels[role]);
    const double length = 38 + character_width * display_width(label);
    if (y == 0 || x + length > full_width) x = 56, y += 20;
    body += fmt::format(R"(<rect x="{:.1f}" y="{}" width="12" height="12" rx="2" fill="{}"/>{})", x,
                        y - 10, role_colour(role), label_at(x + 18, y, "start", label));
    x += length;
  }
  for (std::size_t k = 0; k < panels.size(); ++k) {
    const std::size_t row = k / columns;
    body += fmt::format("\n<g transform=\"translate({} {})\">{}</g>", k % columns * width,
                        y + row * height, draw_panel(panels[k], width, height));
  }
  const std::size_t rows = (panels.size() + columns - 1) / columns;
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 {0} {1}" width="{0}" height="{1}" )"
      R"(font-family="system-ui,sans-serif" font-size="12" fill="#333b45">)"
      R"(<rect width="100%" height="100%" fill="#fff"/>{2}</svg>)"
      "\n",
      full_width, y + rows * height, body);
}

}  // namespace divfit::cli
