// A fit as plain data, and as the versioned JSON of docs/formats.md. It loads back to the last bit,
// without the target or the model. divfit/fit/save.hpp makes one from the result of a fit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "divfit/distributions/distribution.hpp"
#include "divfit/elbo/weighted_draws.hpp"
#include "divfit/targets/parameters.hpp"

namespace divfit {

inline constexpr int saved_fit_version = 1;

namespace limits {
inline constexpr std::size_t saved_fit_bytes = std::size_t{1} << 30;
}

// What a fit to a posterior adds. Its distribution is in unconstrained coordinates.
struct SavedPosterior {
  Estimate elbo;
  Estimate log_evidence;
  Estimate gap;
  std::string verdict;
  std::string explanation;
  std::optional<double> k_hat;
  // Whether the summary is corrected by importance weights.
  bool corrected = false;
  std::vector<ParameterSummary> summary;
  // The map to the user's scale, unless only the model knows it.
  std::optional<Parameters> parameters;
};

struct SavedFit {
  AnyDistribution distribution;
  // Of the data's columns or the posterior's values. May be empty.
  std::vector<std::string> names;

  std::string status;
  std::string reason;
  std::string family_name;
  std::string divergence_name;
  Estimate divergence;
  Index parameter_count = 0;
  std::int64_t evaluations = 0;
  std::optional<double> bic;

  std::optional<SavedPosterior> posterior;
};

// Throws for samples, kernel densities and users' own distributions, which have no saved form.
std::string format_saved_fit(const SavedFit& fit);
// Also takes a bare distribution, such as {"family": "poisson", "rate": 2}.
SavedFit parse_saved_fit(std::string_view json);

// The file is written whole or not at all.
void save_fit(const std::filesystem::path& path, const SavedFit& fit);
SavedFit load_fit(const std::filesystem::path& path);

}  // namespace divfit
