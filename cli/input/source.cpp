#include "cli/input/source.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "cli/input/catalogue.hpp"
#include "cli/input/input_bytes.hpp"
#include "cli/input/text.hpp"
#include "divfit/distributions/kernel_density.hpp"
#include "divfit/formats/saved_fit.hpp"

namespace divfit::cli {
namespace {

// The word before a colon, in lower case.
std::string prefix_of(const std::string& argument) {
  const std::size_t colon = argument.find(':');
  if (colon == std::string::npos) return "";
  const std::string_view word = trimmed(std::string_view(argument).substr(0, colon));
  return std::ranges::all_of(word, is_letter) ? lower_case(word) : "";
}

AnyDistribution prepared(const Samples& samples, const DataOptions& options) {
  if (options.smooth || options.bandwidth) return KernelDensity(samples, options.bandwidth);
  if (options.tabulate) return samples.to_table();
  return samples;
}

Source load_data(const std::filesystem::path& path, bool holds_counts, const DataOptions& options) {
  const bool is_piped = path == "-";
  const std::string name = is_piped ? "standard input" : path.string();
  const InputBytes bytes(is_piped ? "/dev/stdin" : path, most_table_bytes);
  TableOptions table_options = options.table;
  table_options.holds_counts = holds_counts;
  try {
    DataTable table = parse_table(bytes.view(), table_options);
    for (const std::string& note : table.notes) fmt::print(stderr, "divfit: {}: {}\n", name, note);
    if (holds_counts && !options.smooth && !options.bandwidth) {
      const Table counts = Table::from_counts(*table.weights).on(table.values.col(0));
      return {counts, counts, std::move(table.names)};
    }
    const Samples samples = table.weights
                                ? Samples(std::move(table.values), std::move(*table.weights))
                                : Samples(std::move(table.values));
    return {prepared(samples, options), samples, std::move(table.names)};
  } catch (const std::invalid_argument& error) {
    refuse("{}: {}", name, error.what());
  }
}

}  // namespace

bool is_stan_source(const std::string& argument) { return prefix_of(argument) == "stan"; }

std::optional<std::filesystem::path> source_file(const std::string& argument) {
  const bool has_prefix = !prefix_of(argument).empty();
  const std::string path(
      has_prefix ? trimmed(std::string_view(argument).substr(argument.find(':') + 1)) : argument);
  // A shell does not expand ~ after a colon.
  if (const char* home = std::getenv("HOME"); home != nullptr && path.starts_with("~/")) {
    return home + path.substr(1);
  }
  std::error_code error;
  const bool is_word = std::ranges::all_of(path, [](char c) { return is_letter(c) || c == '-'; });
  if (has_prefix || lower_case(path).ends_with(".json") ||
      (!is_word && std::filesystem::exists(path, error))) {
    return path;
  }
  return std::nullopt;
}

Source load_source(const std::string& argument, const DataOptions& options) {
  const std::string prefix = prefix_of(argument);
  const auto file = source_file(argument);
  if (prefix == "samples" || prefix == "counts")
    return load_data(*file, prefix == "counts", options);
  if (prefix == "stan")
    refuse("{} is a posterior, which can only be the target of a fit", argument);
  if (!prefix.empty()) {
    refuse("unknown kind of file '{}:'. {}", printable(prefix),
           suggestion(prefix + ':', {"samples:", "counts:", "stan:"}));
  }

  const std::string extension = lower_case(std::filesystem::path(argument).extension().string());
  if (extension == ".csv" || extension == ".tsv" || extension == ".txt") {
    refuse("say what {0} holds: samples:{0} or counts:{0}", argument);
  }
  if (extension == ".stan" || extension == ".so") refuse("write a Stan model as stan:{}", argument);
  if (!file) {
    const AnyDistribution distribution = parse_distribution(argument);
    return {distribution, distribution};
  }
  SavedFit saved = load_fit(*file);
  if (saved.posterior) {
    fmt::print(stderr, "divfit: {}: this fit is in its posterior's unconstrained coordinates\n",
               argument);
    saved.names.clear();
  }
  return {saved.distribution, saved.distribution, std::move(saved.names)};
}

Source aligned_with(const Source& source, const std::vector<std::string>& names,
                    const DataOptions& options) {
  const auto* samples = source.raw.get_if<Samples>();
  if (samples == nullptr || names == source.names || names.size() != source.names.size()) {
    return source;
  }
  std::map<std::string, Index> places;
  for (Index j = 0; j < std::ssize(names); ++j) places[lower_case(source.names[j])] = j;
  Matrix points(samples->size(), samples->dimension());
  for (Index j = 0; j < points.cols(); ++j) {
    const auto place = places.extract(lower_case(names[j]));
    if (!place) return source;
    points.col(j) = samples->points().col(place.mapped());
  }
  const Vector weights = samples->weights() * samples->sample_size().value_or(1);
  const Samples ordered = samples->is_weighted() ? Samples(points, weights) : Samples(points);
  return {prepared(ordered, options), ordered, names};
}

}  // namespace divfit::cli
