// What an argument such as P, Q or TARGET names: an expression, a saved fit or a file of data.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/input/data_table.hpp"
#include "divfit/distributions/distribution.hpp"

namespace divfit::cli {

struct DataOptions {
  TableOptions table;
  // What to make of samples: a kernel density, or a table of their distinct values.
  bool smooth = false;
  std::optional<double> bandwidth;
  bool tabulate = false;
};

struct Source {
  AnyDistribution distribution;
  // The same before any smoothing.
  AnyDistribution raw;
  // Of the coordinates, or empty.
  std::vector<std::string> names;
};

// Notes on what was left out of a file go to standard error.
Source load_source(const std::string& argument, const DataOptions& options);

// The file that the argument names, if it names one.
std::optional<std::filesystem::path> source_file(const std::string& argument);
bool is_stan_source(const std::string& argument);

// Puts samples' columns in the order of `names`, if they have those names in another order.
Source aligned_with(const Source& source, const std::vector<std::string>& names,
                    const DataOptions& options);

}  // namespace divfit::cli
