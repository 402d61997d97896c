#include "cli/output/draws.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "cli/input/text.hpp"

namespace divfit::cli {
namespace {

// Readers of Stan's CSV take dots and colons for indices, and refuse quotes and slashes: "B[2,1]"
// becomes "B.2.1", and "Sepal.Length" "Sepal_Length". A spreadsheet must not take the name for a
// formula.
std::string stan_column(std::string name) {
  const std::size_t open = name.find('[');
  if (open != std::string::npos &&
      name.find_first_not_of("0123456789,", open + 1) == name.size() - 1 && name.back() == ']') {
    name.pop_back();
    std::replace_if(
        name.begin() + open, name.end(), [](char c) { return c == '[' || c == ','; }, '.');
  }
  const std::size_t indices = name.find('.', name.find_last_not_of("0123456789."));
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (i < indices && std::string_view(".:,\"#/").contains(name[i])) name[i] = '_';
  }
  return name.find_first_of("=+-@") == 0 ? "'" + name : name;
}

// In unconstrained coordinates and with the Jacobian, as Stan gives it. A value that has rounded
// onto its bound has none.
double posterior_log_density(const Posterior& posterior, const Vector& values) {
  try {
    return posterior.log_density(posterior.unconstrain(values).point);
  } catch (const std::exception&) {
    return NAN;
  }
}

}  // namespace

std::string draws_csv(const Outcome& outcome, Index count, std::uint64_t seed) {
  const Entry& best = outcome.entries[0];
  const Matrix draws = best.posterior ? best.posterior->draws(count, seed)
                                      : best.fit.distribution->draws(count, seed);
  Vector log_densities =
      best.posterior ? Vector(count) : best.fit.distribution->log_densities(draws);
  for (Index i = 0; i < count && best.posterior; ++i) {
    log_densities[i] = posterior_log_density(*outcome.posterior, draws.row(i));
  }

  // CmdStanPy refuses a warm-up of 0, even one that is not saved.
  const bool corrected = best.posterior && best.posterior->corrected();
  std::string csv = fmt::format(
      "# Written by divfit: {}.\n# model = divfit\n# method = sample\n# algorithm = fixed_param\n"
      "# num_samples = {}\n# num_warmup = 1\n# save_warmup = 0\n# thin = 1\n# seed = {}\nlp__",
      corrected ? "draws of the posterior by importance resampling"
                : "independent draws of the fit",
      count, seed);
  std::set<std::string> taken{"lp__"};
  for (Index j = 0; j < draws.cols(); ++j) {
    std::string name = stan_column(outcome.coordinate_name(j));
    while (!taken.insert(name).second) name = fmt::format("column{}_{}", j + 1, name);
    csv += ',' + name;
  }
  for (Index i = 0; i < count; ++i) {
    fmt::format_to(std::back_inserter(csv), "\n{}", log_densities[i]);
    for (const double value : draws.row(i)) fmt::format_to(std::back_inserter(csv), ",{}", value);
  }
  // CmdStanPy finds the end of the draws by the comments after them.
  return csv + "\n#\n#\n";
}

}  // namespace divfit::cli
