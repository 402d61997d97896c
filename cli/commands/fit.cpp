// divfit fit and divfit compare
#include "divfit/fit/fit.hpp"

#include <algorithm>
#include <functional>

#include "cli/commands/commands.hpp"
#include "cli/commands/watch.hpp"
#include "cli/input/catalogue.hpp"
#include "cli/input/text.hpp"
#include "cli/output/draws.hpp"
#include "cli/output/report.hpp"
#include "cli/output/terminal.hpp"
#include "divfit/core/limits.hpp"
#include "divfit/formats/files.hpp"
#include "divfit/posterior/fit.hpp"
#include "divfit/targets/stan.hpp"

namespace divfit::cli {
namespace {

namespace fs = std::filesystem;

// Before the work, so that a slip in a path costs neither the fit nor an input.
void check_output_paths(const Settings& settings) {
  std::vector<fs::path> used{source_file(settings.first).value_or(""), settings.stan_data};
  for (const std::string& text : settings.candidates)
    used.push_back(source_file(text).value_or(""));
  for (const fs::path path : {settings.save, settings.draws, settings.report, settings.plot}) {
    if (path.empty()) continue;
    if (fs::is_directory(path)) refuse("cannot write {}: it is a folder", path.string());
    if (!fs::is_directory(fs::absolute(path).parent_path())) {
      refuse("cannot write {}: there is no folder {}", path.string(), path.parent_path().string());
    }
    if (fs::exists(path) && !fs::is_regular_file(path)) continue;
    const auto resolved = [](const fs::path& file) {
      return fs::weakly_canonical(fs::absolute(file));
    };
    for (const fs::path& other : used) {
      if (other.empty() || fs::is_fifo(other) || resolved(other) != resolved(path)) continue;
      refuse("cannot write {}: it is also an input or another output", path.string());
    }
    used.push_back(path);
  }
}

FitOptions watched(FitOptions options, Watch& watch) {
  options.progress = std::bind_front(&Watch::step, &watch);
  return options;
}

void fit_posterior(const Settings& settings, const std::vector<AnyFamily>& families,
                   const Divergence& divergence, const FitOptions& options, Outcome& outcome) {
  if (!settings.candidates.empty()) refuse("--candidate does not apply to a posterior");
  const fs::path model = *source_file(settings.first);
  const auto announce = [&] { fmt::print(stderr, "divfit: compiling {}, once\n", model.string()); };
  const Posterior& posterior =
      outcome.posterior.emplace(load_stan(model, {.data = settings.stan_data,
                                                  .seed = static_cast<std::uint32_t>(options.seed),
                                                  .on_compile = announce}));
  Watch watch;
  for (PosteriorFit& result :
       compare(posterior, families, divergence, watched(options, watch), settings.gap)) {
    outcome.entries.push_back(
        {result.family_name, static_cast<const Fit&>(result), std::move(result)});
  }
}

void fit_distribution(const Settings& settings, const std::vector<AnyFamily>& families,
                      const Divergence& divergence, const FitOptions& options, bool compares,
                      Outcome& outcome) {
  if (!settings.stan_data.empty())
    refuse("--data is for a Stan model. Give a table as samples:FILE or counts:FILE");
  const Distribution& target =
      outcome.target.emplace(load_source(settings.first, settings.data)).distribution;
  std::vector<Candidate> candidates(families.begin(), families.end());
  std::vector<AnyDistribution> fixed;
  for (const std::string& text : settings.candidates) {
    fixed.push_back(load_source(text, {}).distribution);
    if (fixed.back()->kind() == Kind::sampled) refuse("--candidate {} has no density", text);
    candidates.emplace_back(fixed.back());
  }
  Watch watch;
  const std::vector<Fit> results =
      compares ? compare(target, candidates, divergence, watched(options, watch))
               : std::vector{fit(target, families[0], divergence, watched(options, watch))};
  for (const Fit& result : results) {
    const auto is_result = [&](const AnyDistribution& one) {
      return &*one == &*result.distribution;
    };
    const std::size_t k = std::ranges::find_if(fixed, is_result) - fixed.begin();
    std::string label = k < fixed.size() ? settings.candidates[k] : result.family_name;
    if (const auto file = source_file(label); k < fixed.size() && file) label = file->stem();
    outcome.entries.push_back({printable(label, 200), result});
  }
}

std::string outcome_json(const Outcome& outcome, bool compares) {
  std::vector<std::string> fits;
  fits.reserve(outcome.entries.size());
  for (const Entry& entry : outcome.entries)
    fits.emplace_back(trimmed(format_saved_fit(outcome.saved(entry))));
  return compares ? fmt::format("{{\"fits\": [{}]}}\n", fmt::join(fits, ", ")) : fits[0] + '\n';
}

void write_outputs(const Settings& settings, const Outcome& outcome) {
  const Entry& best = outcome.entries[0];
  if (!is_worth_saving(best.fit)) {
    if ((settings.save + settings.draws + settings.report + settings.plot).empty()) return;
    fmt::print(stderr, "divfit: no file was written, since the fit's status is {}\n",
               to_string(best.fit.status));
    return;
  }
  if (!settings.save.empty()) save_fit(settings.save, outcome.saved(best));
  if (!settings.report.empty()) write_whole_file(settings.report, html_report(outcome));
  if (!settings.plot.empty()) write_whole_file(settings.plot, svg_plot(outcome));
  if (!settings.draws.empty()) {
    write_whole_file(settings.draws, draws_csv(outcome, settings.draw_count, settings.fit.seed));
  }
}

}  // namespace

int run_fit(const Settings& settings, bool compares) {
  if (settings.families.empty() && settings.candidates.empty()) {
    refuse("--family is required, as in --family gaussian");
  }
  if (!compares && settings.families.size() > 1)
    refuse("fit takes one --family. To rank several, use compare");
  if (settings.divergences.size() > 1) refuse("a fit takes one --divergence");
  std::vector<AnyFamily> families;
  families.reserve(settings.families.size());
  for (const std::string& text : settings.families) families.push_back(parse_family(text));
  const bool is_posterior = is_stan_source(settings.first);
  const AnyDivergence divergence =
      parse_divergence(!settings.divergences.empty() ? settings.divergences[0]
                       : is_posterior                ? "reverse-kl"
                                                     : "forward-kl");
  if (settings.draw_count > limits::entries) {
    refuse("--draw-count is {}, past the limit of {}", settings.draw_count, limits::entries);
  }
  check_output_paths(settings);
  FitOptions options = settings.fit;
  if (!settings.start.empty()) {
    const auto file = source_file(settings.start);
    options.start = file ? load_fit(*file).distribution : parse_distribution(settings.start);
  }

  Outcome outcome{.target_label = settings.first,
                  .unit = divergence->information_power() == 1 ? "nats" : ""};
  if (is_posterior) {
    fit_posterior(settings, families, divergence, options, outcome);
  } else {
    fit_distribution(settings, families, divergence, options, compares, outcome);
  }
  fmt::print("{}", settings.json ? outcome_json(outcome, compares) : terminal_text(outcome));
  std::fflush(stdout);
  write_outputs(settings, outcome);
  return is_usable(outcome.entries[0].fit) ? exit_usable : exit_unusable;
}

}  // namespace divfit::cli
