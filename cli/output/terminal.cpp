#include "cli/output/terminal.hpp"

#include <algorithm>
#include <cmath>

#include "cli/input/text.hpp"
#include "cli/output/panels.hpp"

namespace divfit::cli {
namespace {

// The height of a series at x: that of the nearest point, or none beside a bar or a marker.
std::optional<double> height_at(const Series& series, double x, double column_width) {
  const auto nearest =
      std::ranges::min_element(series.x, {}, [&](double at) { return std::abs(at - x); });
  const double reach = series.mark == Mark::markers ? column_width
                       : series.mark == Mark::bars  ? std::max(series.width, column_width)
                                                    : infinity;
  if (std::abs(*nearest - x) > 0.5001 * reach) return std::nullopt;
  return series.y[nearest - series.x.begin()];
}

std::string chart(const Panel& panel, const std::string& fit_label) {
  constexpr int rows = 8;
  constexpr const char* blocks[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const Series& target = panel.series[0];
  const bool is_discrete = panel.series.back().mark == Mark::markers && panel.has_whole_x;
  // Each integer gets the same odd number of columns.
  const Range view = is_discrete ? Range{target.x.front() - 0.5, target.x.back() + 0.5} : panel.x;
  const bool is_even = is_discrete && view.width() <= 66;
  const int each = is_even ? std::min(7, (static_cast<int>(66 / view.width()) - 1) | 1) : 1;
  const int columns = is_even ? each * static_cast<int>(view.width()) : 64;

  std::vector<std::string> lines(rows, "  ");
  for (int column = 0; column < columns; ++column) {
    const double x = view.at((column + 0.5) / columns);
    const double bar =
        rows * panel.y.share(height_at(target, x, view.width() / columns).value_or(0));
    const auto fit = panel.series.size() > 1 ? height_at(panel.series[1], x, view.width() / columns)
                                             : std::nullopt;
    const double dot = fit ? std::min(rows * panel.y.share(*fit), rows - 0.5) : -1;
    for (int row = 0; row < rows; ++row) {
      const bool has_dot = dot > 0.05 && std::floor(dot) == row;
      lines[rows - 1 - row] +=
          has_dot ? "●" : blocks[std::lround(8 * std::clamp(bar - row, 0.0, 1.0))];
    }
  }
  std::string text;
  for (const std::string& line : lines)
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  const int digits = 3 + static_cast<int>(std::log10(1 + std::abs(view.upper) / view.width()));
  const auto end = [&](double x) { return fmt::format("{:.{}g}", x, is_discrete ? 15 : digits); };
  const std::string left =
      std::string(each / 2, ' ') + end(is_discrete ? target.x.front() : view.lower);
  const int rest = std::max<int>(columns - each / 2 - left.size() - 1, 1);
  text += fmt::format("  {} {:>{}}\n", left, end(is_discrete ? target.x.back() : view.upper), rest);
  return text + fmt::format("  {}:  █ target  ● {}\n", printable(panel.x_label), fit_label);
}

std::string wrapped(std::string_view text) {
  constexpr std::size_t width = 96;
  std::string lines;
  while (text.size() > width && text.rfind(' ', width) != std::string_view::npos) {
    const std::size_t space = text.rfind(' ', width);
    lines += fmt::format("{}\n", text.substr(0, space));
    text.remove_prefix(space + 1);
  }
  return lines + std::string(text) + '\n';
}

std::string details(const Outcome& outcome, const Entry& entry) {
  constexpr std::size_t most_rows = 100;
  TextTable table = detail_table(outcome, entry);
  if (table.rows.size() < 2) return "";
  const std::size_t left_out = table.rows.size() - std::min(table.rows.size(), most_rows + 1);
  table.rows.resize(table.rows.size() - left_out);
  return '\n' + aligned(table) +
         (left_out > 0 ? fmt::format("… and {} more, in --json\n", left_out) : "");
}

}  // namespace

std::string aligned(const TextTable& table) {
  std::vector<std::size_t> widths(table.alignment.size());
  for (const auto& row : table.rows) {
    for (std::size_t j = 0; j < row.size(); ++j)
      widths[j] = std::max(widths[j], display_width(row[j]));
  }
  std::string text;
  for (const auto& row : table.rows) {
    std::string line;
    for (std::size_t j = 0; j < row.size(); ++j) {
      const std::string padding(widths[j] - display_width(row[j]), ' ');
      line += (table.alignment[j] == 'r' ? padding + row[j] : row[j] + padding) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string terminal_text(const Outcome& outcome) {
  const Entry& best = outcome.entries[0];
  std::string text = aligned(ranking_table(outcome));
  if (is_worth_saving(best.fit)) {
    text += details(outcome, best);
    if (best.posterior) {
      text += fmt::format("\n{}\n{}", aligned(gap_table(*best.posterior)),
                          wrapped(best.posterior->explanation));
    } else {
      for (const Panel& panel : Scene(outcome, 1).marginals(2))
        text += '\n' + chart(panel, best.label);
    }
  }
  return fmt::format("{}\n{}\n", text, verdict_line(outcome));
}

}  // namespace divfit::cli
