// The three commands, each run from its parsed arguments. They return the exit status.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/input/source.hpp"
#include "divfit/elbo/assessment.hpp"
#include "divfit/fit/options.hpp"

namespace divfit::cli {

inline constexpr int exit_usable = 0;
inline constexpr int exit_unusable = 1;
inline constexpr int exit_bad_input = 2;

struct Settings {
  // P and Q, or the target alone.
  std::string first;
  std::string second;
  DataOptions data;
  std::string stan_data;

  std::vector<std::string> divergences;
  std::vector<std::string> families;
  std::vector<std::string> candidates;
  std::string start;
  FitOptions fit;
  GapOptions gap;

  bool bits = false;
  bool json = false;
  std::string save;
  std::string draws;
  Index draw_count = 1000;
  std::string report;
  std::string plot;
};

int run_measure(const Settings& settings);
int run_fit(const Settings& settings, bool compares);

}  // namespace divfit::cli
