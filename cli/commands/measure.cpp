// divfit measure
#include <cmath>

#include "cli/commands/commands.hpp"
#include "cli/input/catalogue.hpp"
#include "cli/input/text.hpp"
#include "cli/output/terminal.hpp"

namespace divfit::cli {
namespace {

struct Measured {
  std::string name;
  Estimate estimate;
  std::string unit;
};

std::string unit_of(const Divergence& divergence, bool bits) {
  if (divergence.information_power() == 0) return "";
  return fmt::format("{}{}", divergence.information_power() == 1 ? "" : "√",
                     bits ? "bits" : "nats");
}

std::string json_value(double value) {
  if (std::isnan(value)) return "null";
  return std::isinf(value) ? fmt::format("\"{}\"", value) : fmt::format("{}", value);
}

// The strings are the library's own, and need no escapes.
std::string measures_json(const std::vector<Measured>& measures) {
  std::vector<std::string> items;
  items.reserve(measures.size());
  for (const auto& [name, estimate, unit] : measures) {
    items.push_back(fmt::format(
        R"(  {{"name": "{}", "value": {}, "error": {}, "method": "{}", "unit": "{}"}})", name,
        json_value(estimate.value), json_value(estimate.error), estimate.method, unit));
  }
  return fmt::format("{{\"measures\": [\n{}\n]}}\n", fmt::join(items, ",\n"));
}

}  // namespace

int run_measure(const Settings& settings) {
  const bool is_chosen = !settings.divergences.empty();
  std::vector<AnyDivergence> divergences =
      is_chosen ? std::vector<AnyDivergence>() : usual_divergences();
  for (const std::string& text : settings.divergences)
    divergences.push_back(parse_divergence(text));
  if (source_file(settings.first) == "-" && source_file(settings.second) == "-") {
    refuse("only one of P and Q can come from standard input");
  }
  Source p = load_source(settings.first, settings.data);
  const Source q =
      aligned_with(load_source(settings.second, settings.data), p.names, settings.data);
  p = aligned_with(p, q.names, settings.data);

  const MeasureOptions options{settings.bits ? Unit::bits : Unit::nats, settings.fit.seed,
                               settings.fit.threads};
  std::vector<Measured> measures;
  std::vector<std::string> left_out;
  std::string first_reason;
  for (const Divergence& divergence : divergences) {
    try {
      measures.push_back({divergence.name(),
                          measure(p.distribution, q.distribution, divergence, options),
                          unit_of(divergence, settings.bits)});
    } catch (const std::invalid_argument& error) {
      if (is_chosen) throw;
      if (left_out.empty()) first_reason = error.what();
      left_out.push_back(divergence.name());
    }
  }
  if (measures.empty()) refuse("{}", first_reason);
  if (settings.json) {
    fmt::print("{}", measures_json(measures));
    return exit_usable;
  }

  TextTable table{{{"measure", "value", "unit", "method"}}, "lrll"};
  for (const auto& [name, estimate, unit] : measures) {
    table.rows.push_back({name, estimate_text(estimate), unit, estimate.method});
  }
  fmt::print("{}", aligned(table));
  if (!left_out.empty()) {
    fmt::print("\nThese do not apply: {}.\nAsk for one with --divergence to see why.\n",
               fmt::join(left_out, ", "));
  }
  return exit_usable;
}

}  // namespace divfit::cli
