#include "cli/commands/command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>

#include "cli/commands/commands.hpp"
#include "cli/commands/help.hpp"
#include "cli/input/number_text.hpp"
#include "cli/input/text.hpp"

namespace divfit::cli {
namespace {

// The options of one command, under one heading of its help. Values arrive as text, since CLI11
// reads 010 as octal and refuses 1e6 for a count.
struct OptionGroup {
  CLI::App& command;
  std::string heading;

  CLI::Option* add(const std::string& name, const char* value_name, const char* help,
                   const std::function<void(const std::string&)>& take) const {
    return command.add_option_function<std::string>(name, take, help)
        ->type_name(value_name)
        ->group(heading);
  }

  CLI::Option* text(const std::string& name, const char* value_name, std::string& value,
                    const char* help) const {
    return add(name, value_name, help, [name, &value](const std::string& given) {
      if (given.empty()) refuse("{} is empty", name);
      value = given;
    });
  }

  CLI::Option* list(const std::string& name, const char* value_name,
                    std::vector<std::string>& values, const char* help) const {
    return command.add_option(name, values, help)
        ->type_name(value_name)
        ->group(heading)
        ->allow_extra_args(false);
  }

  CLI::Option* flag(const std::string& name, bool& value, const char* help) const {
    return command.add_flag(name, value, help)->group(heading);
  }

  template <class Integer>
  CLI::Option* count(const std::string& name, Integer& value, int least, const char* help) const {
    return add(name, "N", help, [name, &value, least](const std::string& given) {
      const char* const end = given.data() + given.size();
      const auto [stop, error] = std::from_chars(given.data(), end, value);
      const double number = cell_number(given, {}).value_or(-1);
      const bool is_plain = stop == end && error == std::errc();
      if (number < least || number != std::floor(number) ||
          (!is_plain && number >= static_cast<double>(std::numeric_limits<Integer>::max()))) {
        refuse("{} is '{}', but must be a whole number from {} to {}", name, printable(given),
               least, std::numeric_limits<Integer>::max());
      }
      if (!is_plain) value = static_cast<Integer>(number);
    });
  }

  template <class Real>
  CLI::Option* positive(const std::string& name, Real& value, const char* help) const {
    return add(name, "X", help, [name, &value](const std::string& given) {
      const double number = cell_number(given, {}).value_or(0);
      if (number <= 0) refuse("{} is '{}', but must be a positive number", name, printable(given));
      value = number;
    });
  }

  template <class Value>
  void choice(const std::string& name, std::optional<Value>& value,
              const std::vector<std::pair<std::string, Value>>& choices, const char* help) const {
    add(name, "WORD", help, [name, &value, choices](const std::string& given) {
      std::vector<std::string> words;
      for (const auto& [word, meaning] : choices) {
        if (word == lower_case(given) || given == std::string(1, static_cast<char>(meaning)))
          value = meaning;
        words.push_back(word);
      }
      if (!value) refuse("{} cannot be '{}'. {}", name, printable(given), suggestion(given, words));
    });
  }
};

void add_common_options(CLI::App& command, Settings& settings) {
  const OptionGroup general{command, "Options"};
  general.flag("--json", settings.json, "Print JSON");
  general.count("--seed", settings.fit.seed, 0, "The same seed gives the same result (default 0)");
  general.count("--threads", settings.fit.threads, 0, "By default, one for each core");

  const OptionGroup data{command, "Reading data"};
  TableOptions& table = settings.data.table;
  data.list("--columns", "A,B", table.columns, "By name, or by number from 1")->delimiter(',');
  data.text("--weights", "COLUMN", table.weights, "The column of weights or counts");
  auto* smooth =
      data.flag("--smooth", settings.data.smooth, "Give the data a density, by a Gaussian kernel");
  auto* bandwidth = data.positive("--bandwidth", settings.data.bandwidth,
                                  "The same, with this SD for the kernel");
  data.flag("--tabulate", settings.data.tabulate, "Make samples a table of their distinct values")
      ->excludes(smooth)
      ->excludes(bandwidth);
  data.choice("--separator", table.separator,
              {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"space", ' '}, {"bar", '|'}},
              "comma, semicolon, tab, space or bar");
  data.choice("--decimal", table.decimal_mark, {{"point", '.'}, {"comma", ','}}, "point or comma");
  data.choice("--header", table.has_header, {{"yes", true}, {"no", false}}, "yes or no");
  data.count("--skip", table.skipped_lines, 0, "Lines to leave out at the top");
}

void add_measure(CLI::App& command, Settings& settings) {
  const OptionGroup general{command, "Options"};
  command.add_option("P", settings.first, "A distribution or data")->required();
  command.add_option("Q", settings.second, "Another")->required();
  general.list("--divergence", "D", settings.divergences,
               "May be repeated. By default, all that apply");
  general.flag("--bits", settings.bits, "Give information in bits, not nats");
  add_common_options(command, settings);
  command.footer(std::string(sources_help) + measure_help);
}

void add_fit(CLI::App& command, Settings& settings, bool compares) {
  const OptionGroup general{command, "Options"};
  command.add_option("TARGET", settings.first, "A distribution, data or a posterior")->required();
  general.list("--family", "F", settings.families,
               compares ? "A family to fit. May be repeated" : "The family to fit");
  if (compares)
    general.list("--candidate", "Q", settings.candidates,
                 "A distribution to rank as it is. May be repeated");
  general.list("--divergence", "D", settings.divergences,
               "By default reverse-kl for a posterior, else forward-kl");
  general.text("--data", "FILE.json", settings.stan_data, "A Stan model's data");
  add_common_options(command, settings);

  const OptionGroup files{command, "Files to write"};
  files.text("--save", "FIT.json", settings.save, "The best fit, to load again");
  files.text("--draws", "DRAWS.csv", settings.draws, "Draws of it, in Stan's layout");
  files.count("--draw-count", settings.draw_count, 1, "How many (default 1000)");
  files.text("--report", "REPORT.html", settings.report, "One page of pictures and tables");
  files.text("--plot", "PLOT.svg", settings.plot, "The picture of the target and the fits");

  const OptionGroup search{command, "Start and budgets"};
  search.text("--start", "FIT.json", settings.start, "A saved fit or a distribution to start from");
  search.count("--max-iterations", settings.fit.max_iterations, 1, "Stop with the best fit so far");
  search.count("--max-evaluations", settings.fit.max_evaluations, 1, "The same, by evaluations");
  search.positive("--max-seconds", settings.fit.max_seconds, "The same, by time");
  search.positive("--precision", settings.gap.precision,
                  "The error wanted of a posterior's gap, in nats");
  command.footer(std::string(sources_help) + fit_help);
}

// Last first, as CLI11 takes them, with options' names in lower case. Its own way to ignore case
// takes a fifth of the command's start.
std::vector<std::string> words_to_parse(int count, char** arguments) {
  std::vector<std::string> words(arguments + 1, arguments + count);
  for (std::string& word : words) {
    if (word == "--") break;
    const std::string name = word.substr(0, word.find('='));
    if (name.starts_with("--")) word.replace(0, name.size(), lower_case(name));
  }
  std::ranges::reverse(words);
  return words;
}

void refuse_leftovers(const CLI::App& command) {
  for (const std::string& word : command.remaining()) {
    if (word == "--") continue;
    if (!word.starts_with('-')) refuse("unexpected argument '{}'", printable(word));
    std::vector<std::string> names;
    for (const CLI::Option* option : command.get_options()) {
      for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
    }
    const std::string name = word.substr(0, word.find('='));
    refuse("{} has no option '{}'. {}", command.get_name(), printable(name),
           suggestion(name, names));
  }
}

}  // namespace

int run_command_line(int count, char** arguments) {
  Settings settings;
  CLI::App app("Fit distributions by minimising a divergence, and measure how far apart two are.",
               "divfit");
  app.allow_extras()->require_subcommand(0, 1)->footer(overview_help);
  app.ignore_case();
  app.set_version_flag("--version", "divfit " DIVFIT_VERSION);
  CLI::App* measure = app.add_subcommand("measure", "How far P is from Q");
  CLI::App* fit = app.add_subcommand("fit", "The member of a family nearest a target");
  CLI::App* compare = app.add_subcommand("compare", "Fit several families, and rank them");
  add_measure(*measure, settings);
  add_fit(*fit, settings, false);
  add_fit(*compare, settings, true);
  try {
    app.parse(words_to_parse(count, arguments));
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    for (const CLI::App* command : app.get_subcommands()) refuse_leftovers(*command);
    refuse("{}. See --help", error.what());
  }

  if (app.get_subcommands().empty()) {
    if (count == 1) refuse("name a command.\n\n{}", app.help());
    if (arguments[1][0] != '-') {
      refuse("unknown command '{}'. {}", printable(arguments[1]),
             suggestion(arguments[1], {"measure", "fit", "compare"}));
    }
  }
  refuse_leftovers(app);
  if (app.get_subcommands().empty()) refuse("name a command: measure, fit or compare");
  refuse_leftovers(*app.get_subcommands()[0]);
  settings.data.table.threads = settings.fit.threads;
  try {
    return measure->parsed() ? run_measure(settings) : run_fit(settings, compare->parsed());
  } catch (const std::invalid_argument& error) {
    // The library's advice is in terms of its own types.
    const std::string message = lower_case(error.what());
    const auto says = [&](const char* words) { return message.contains(words); };
    if (!says("samples have no") || !says("kernel")) throw;
    refuse("{}\nTo give samples a density, add --smooth or --bandwidth X.", error.what());
  }
}

}  // namespace divfit::cli
