#include "cli/output/report.hpp"

#include <set>

#include "cli/input/text.hpp"
#include "cli/output/svg.hpp"

namespace divfit::cli {
namespace {

constexpr Index most_marginals = 12;
constexpr Index most_paired = 4;

constexpr std::string_view report_head = R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body{font:15px/1.5 system-ui,sans-serif;color:#1f2630;background:#fff;max-width:960px;margin:32px auto;padding:0 20px}
h1{font-size:22px;margin:0;overflow-wrap:anywhere}
h2{font-size:16px;margin:32px 0 6px}
p{margin:6px 0}
.aside{color:#5b6470;font-size:13px}
.verdict{margin:16px 0;padding:10px 14px;border-left:4px solid #0072b2;background:#eef5fa}
.verdict.trouble{border-color:#d55e00;background:#fdf1e9}
.table{overflow:auto;max-height:640px}
table{border-collapse:collapse;font-size:14px;font-variant-numeric:tabular-nums}
th,td{padding:5px 18px 5px 0;border-bottom:1px solid #e3e6ea;text-align:left;vertical-align:top}
th{color:#5b6470;font-weight:600;white-space:nowrap}
.r{text-align:right;white-space:nowrap}
.key{display:inline-block;margin-right:18px;font-size:13px}
.key i{display:inline-block;width:12px;height:12px;border-radius:2px;margin-right:6px;vertical-align:-1px}
.panels>svg{max-width:100%;height:auto;vertical-align:top}
</style>
)";

std::string html_table(const TextTable& table) {
  std::string html = "<div class=\"table\"><table>\n";
  for (const auto& row : table.rows) {
    html += "<tr>";
    for (std::size_t j = 0; j < row.size(); ++j) {
      html += fmt::format("<{0} class=\"{1}\">{2}</{0}>", &row == table.rows.data() ? "th" : "td",
                          table.alignment[j], escaped(row[j]));
    }
    html += "</tr>\n";
  }
  return html + "</table></div>\n";
}

std::string aside(std::string_view text) {
  return text.empty() ? "" : fmt::format("<p class=\"aside\">{}</p>\n", escaped(text));
}

std::string html_figure(std::string_view heading, std::string_view note,
                        const std::vector<Panel>& panels, const std::vector<std::string>& labels,
                        double full_width, double full_height) {
  if (panels.empty()) return "";
  std::string html = fmt::format("<h2>{}</h2>\n{}<p>", heading, aside(note));
  std::set<int> roles;
  for (const Panel& panel : panels) {
    for (const Series& series : panel.series) roles.insert(series.role);
  }
  for (const int role : roles) {
    html += fmt::format(R"(<span class="key"><i style="background:{}"></i>{}</span>)",
                        role_colour(role), escaped(labels[role]));
  }
  html += "</p>\n<div class=\"panels\">";
  const double width = panels.size() == 1                         ? full_width
                       : panels.size() == 2 || panels.size() == 4 ? 480
                                                                  : 320;
  for (const Panel& panel : panels) {
    html += trimmed(svg_picture({panel}, width, panels.size() == 1 ? full_height : 90 + width / 2));
  }
  return html + "</div>\n";
}

std::string html_details(const Outcome& outcome, const Entry& entry) {
  std::string html = fmt::format("<h2>{}</h2>\n", escaped(entry.label));
  if (!entry.posterior)
    html += fmt::format("<p>{}</p>\n", escaped(entry.fit.distribution->describe()));
  html += aside(fmt::format("{}{}{}. {} evaluations; {} by {}.", to_string(entry.fit.status),
                            entry.fit.reason.empty() ? "" : ": ", entry.fit.reason,
                            entry.fit.evaluations, entry.fit.divergence_name,
                            entry.fit.divergence.method));
  const TextTable table = detail_table(outcome, entry);
  if (table.rows.size() < 2) return html;
  if (entry.posterior) {
    html += aside(entry.posterior->corrected()
                      ? "Corrected by importance weights, so these describe the posterior."
                      : "Not corrected, so these describe the approximation.");
  }
  return html + html_table(table);
}

}  // namespace

std::string html_report(const Outcome& outcome) {
  const Entry& best = outcome.entries[0];
  const std::string title = escaped(printable(outcome.target_label, 200));
  std::string html = fmt::format(
      "{0}<title>divfit: {1}</title></head><body>\n<p class=\"aside\">divfit "
      "report</p><h1>{1}</h1>\n"
      "<p class=\"verdict{2}\">{3}</p>\n",
      report_head, title, best.fit.status == Status::converged ? "" : " trouble",
      escaped(verdict_line(outcome)));
  html += "<h2>Ranking</h2>\n" + html_table(ranking_table(outcome));
  if (best.posterior) {
    html +=
        fmt::format("<h2>Distance from the posterior</h2>\n{}<p>{}</p>\n",
                    html_table(gap_table(*best.posterior)), escaped(best.posterior->explanation));
  }

  const Scene scene(outcome, most_drawn_fits);
  const Index dimension =
      best.posterior ? std::ssize(best.posterior->names) : best.fit.distribution->dimension();
  html += html_figure(
      dimension == 1 ? "Target and fits" : "Marginals",
      dimension > most_marginals ? fmt::format("{} of {}.", most_marginals, dimension) : "",
      scene.marginals(most_marginals), scene.labels(), 960, 400);
  html += html_figure("Pairs", "Contours hold 50% and 90% of the mass.", scene.pairs(most_paired),
                      scene.labels(), 620, 520);
  if (const auto traces = trace_panels(outcome, most_drawn_fits); !traces.empty()) {
    std::vector<std::string> labels{""};
    for (const Entry& entry : outcome.entries) labels.push_back(entry.label);
    html += html_figure("Optimiser's trace",
                        "It may rise where the search starts afresh or takes more draws.", traces,
                        labels, 960, 260);
  } else {
    html +=
        "<h2>Optimiser's trace</h2>\n" + aside("There is none: no fit took more than one step.");
  }
  for (const Entry& entry : outcome.entries) html += html_details(outcome, entry);
  return html + "</body></html>\n";
}

std::string svg_plot(const Outcome& outcome) {
  const Scene scene(outcome, most_drawn_fits);
  const std::vector<Panel> panels = scene.marginals(most_marginals);
  const bool is_alone = panels.size() == 1;
  return svg_picture(panels, is_alone ? 560 : 320, is_alone ? 300 : 240, scene.labels());
}

}  // namespace divfit::cli
