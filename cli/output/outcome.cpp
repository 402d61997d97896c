#include "cli/output/outcome.hpp"

#include <algorithm>
#include <cmath>

#include "cli/input/text.hpp"
#include "divfit/distributions/mixture.hpp"

namespace divfit::cli {
namespace {

// Enough digits to show a value against its spread, however far it lies from 0.
std::string against_spread(double value, double spread, int spread_digits) {
  const double extra = std::floor(std::log10(std::abs(value))) - std::floor(std::log10(spread));
  const double digits = std::isfinite(extra) ? extra + spread_digits : 6;
  if (spread > 1e-4 && std::abs(value) < 1e9 && spread < 1e9) {
    const int decimals = spread_digits - 1 - static_cast<int>(std::floor(std::log10(spread)));
    return fmt::format("{:.{}f}", value, std::max(decimals, 0));
  }
  return fmt::format("{:.{}g}", value, static_cast<int>(std::clamp(digits, 1.0, 15.0)));
}

// Forward KL from samples to a density is known only up to their entropy, and its method says so.
std::string score_name(const Fit& fit) {
  return fit.divergence.method.starts_with("cross-entropy") ? "cross-entropy" : fit.divergence_name;
}

std::string with_unit(const Estimate& estimate, const std::string& unit) {
  return estimate_text(estimate) + (unit.empty() ? "" : " " + unit);
}

}  // namespace

std::string Outcome::coordinate_name(Index coordinate) const {
  if (posterior) return entries[0].posterior->names[coordinate];
  const auto& names = target->names;
  if (!names.empty() && !names[coordinate].empty()) return names[coordinate];
  return target->distribution->dimension() == 1 ? "x" : fmt::format("x[{}]", coordinate + 1);
}

SavedFit Outcome::saved(const Entry& entry) const {
  return entry.posterior ? to_saved(*entry.posterior) : to_saved(entry.fit, target->names);
}

bool is_usable(const Fit& fit) {
  return fit.status == Status::converged || fit.status == Status::degenerate;
}

bool is_worth_saving(const Fit& fit) {
  return fit.status != Status::failed && fit.status != Status::no_finite_optimum;
}

std::string estimate_text(const Estimate& estimate) {
  const auto& [value, error, method] = estimate;
  if (std::isnan(value)) return "unknown";
  if (!(error > 5e-7 * std::abs(value))) return fmt::format("{:.6g}", value);
  return fmt::format("{} ± {}", against_spread(value, error, 2), against_spread(error, error, 2));
}

std::string verdict_line(const Outcome& outcome) {
  const Entry& best = outcome.entries[0];
  const Fit& fit = best.fit;
  const std::string trouble = fmt::format("{}: {}", to_string(fit.status), fit.reason);
  if (!is_worth_saving(fit)) return fmt::format("No usable fit of {} ({})", best.label, trouble);

  const std::string score =
      best.posterior
          ? fmt::format("a gap of {} ({})", with_unit(best.posterior->gap, "nats"),
                        to_string(best.posterior->verdict))
          : fmt::format("{} {}", score_name(fit), with_unit(fit.divergence, outcome.unit));
  const std::string name =
      best.posterior || fit.distribution->dimension() > 1 || fit.distribution->name() == "mixture"
          ? best.label
          : fit.distribution->describe();
  std::string line = fmt::format("The best fit is {}, with {}", name, score);
  if (outcome.entries.size() > 1) {
    const Entry& next = outcome.entries[1];
    const Estimate& first = best.posterior ? best.posterior->gap : fit.divergence;
    const Estimate& second = next.posterior ? next.posterior->gap : next.fit.divergence;
    const double noise = 2 * std::hypot(first.error, second.error) + 1e-9 * std::abs(first.value);
    const bool ties = second.value - first.value <= noise;
    line +=
        fmt::format("; {} {}", next.label, ties ? "is as good" : "has " + estimate_text(second));
  }
  return line + (fit.status == Status::converged ? "." : fmt::format(" ({})", trouble));
}

TextTable ranking_table(const Outcome& outcome) {
  const auto& entries = outcome.entries;
  const std::string score =
      score_name(entries[0].fit) + (outcome.unit.empty() ? "" : " (" + outcome.unit + ")");
  const bool has_bic =
      std::ranges::any_of(entries, [](const Entry& e) { return e.fit.bic.has_value(); });
  TextTable table{{{"", "family"}}, "rl"};
  const auto add_column = [&](const std::string& heading, char alignment, const auto& cell) {
    table.rows.resize(entries.size() + 1);
    table.rows[0].push_back(heading);
    table.alignment += alignment;
    for (std::size_t i = 0; i < entries.size(); ++i) table.rows[i + 1].push_back(cell(entries[i]));
  };
  for (const Entry& entry : entries)
    table.rows.push_back({std::to_string(table.rows.size()), entry.label});
  if (outcome.posterior) {
    add_column("gap (nats)", 'r', [](const Entry& e) { return estimate_text(e.posterior->gap); });
    add_column("verdict", 'l', [](const Entry& e) { return to_string(e.posterior->verdict); });
    add_column("ELBO", 'r', [](const Entry& e) { return estimate_text(e.posterior->elbo); });
  } else {
    add_column(score, 'r', [](const Entry& e) { return estimate_text(e.fit.divergence); });
  }
  add_column("parameters", 'r',
             [](const Entry& e) { return std::to_string(e.fit.parameter_count); });
  if (has_bic) {
    add_column("BIC", 'r',
               [](const Entry& e) { return e.fit.bic ? fmt::format("{:.1f}", *e.fit.bic) : ""; });
  }
  add_column("status", 'l', [](const Entry& e) { return to_string(e.fit.status); });
  if (outcome.target && outcome.target->distribution->dimension() == 1) {
    add_column("fit", 'l',
               [](const Entry& e) { return printable(e.fit.distribution->describe(), 90); });
  }
  return table;
}

TextTable gap_table(const PosteriorFit& result) {
  const auto row = [](const char* name, const Estimate& estimate) {
    return std::vector<std::string>{name, estimate_text(estimate), estimate.method};
  };
  return {{{"", "nats", "method"},
           row("ELBO", result.elbo),
           row("log evidence", result.log_evidence),
           row("gap", result.gap)},
          "lrl"};
}

TextTable detail_table(const Outcome& outcome, const Entry& entry) {
  const Distribution& fitted = entry.fit.distribution;
  if (entry.posterior) {
    TextTable table{{{"parameter", "mean", "sd", "5%", "median", "95%"}}, "lrrrrr"};
    for (const ParameterSummary& row : entry.posterior->summary) {
      auto& cells = table.rows.emplace_back(1, row.name);
      for (const double value : {row.mean, row.sd, row.q05, row.median, row.q95}) {
        cells.push_back(against_spread(value, row.sd, 3));
      }
    }
    return table;
  }
  if (const auto* mixture = dynamic_cast<const Mixture*>(&fitted)) {
    TextTable table{{{"weight", "component"}}, "rl"};
    for (Index k = 0; k < mixture->size(); ++k) {
      table.rows.push_back(
          {fmt::format("{:.4f}", mixture->weights()[k]), mixture->components()[k]->describe()});
    }
    return table;
  }
  if (fitted.dimension() == 1) return {};

  constexpr Index most_correlated = 8;
  const bool shows_correlations =
      fitted.dimension() <= most_correlated && fitted.name() == "gaussian";
  const Vector mean = fitted.mean();
  const Vector sds = fitted.variances().cwiseSqrt();
  const Matrix covariance = shows_correlations ? fitted.covariance() : Matrix();
  TextTable table{{{"", "mean", "sd"}}, "lrr"};
  for (Index i = 0; i < fitted.dimension(); ++i) {
    table.rows.push_back({outcome.coordinate_name(i), against_spread(mean[i], sds[i], 4),
                          against_spread(sds[i], sds[i], 4)});
    for (Index j = 0; j + 1 < covariance.cols(); ++j) {
      table.rows.back().push_back(j < i ? fmt::format("{:.3f}", covariance(i, j) / sds[i] / sds[j])
                                        : "");
    }
    if (i + 1 >= covariance.cols()) continue;
    table.rows[0].push_back("corr " + printable(outcome.coordinate_name(i), 12));
    table.alignment += 'r';
  }
  return table;
}

}  // namespace divfit::cli
