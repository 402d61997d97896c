#include "lib/elbo/explanation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace divfit {
namespace {

constexpr std::size_t most_modes_named = 3;
constexpr Index most_coordinates_named = 4;

std::string gap_in_words(const Assessment& assessment) {
  const double gap = assessment.gap.value;
  if (assessment.verdict == Verdict::unreliable) return "The gap cannot be trusted.";
  if (gap == infinity) return "q has mass where the posterior has none, so the gap is infinite.";
  if (assessment.verdict == Verdict::lower_bound) {
    return fmt::format("q is at least {:.3g} nats from the posterior, and may be much further.",
                       std::max(gap - 2 * assessment.gap.error, 0.0));
  }
  if (gap + 2 * assessment.gap.error < 0.1) {
    return "q is within 0.1 nat of the posterior, and can stand in for it.";
  }
  if (!assessment.missed_modes.empty())
    return fmt::format("q is {:.3g} nats from the posterior.", gap);
  if (gap < 1) {
    return fmt::format(
        "q is {:.2g} nats from the posterior: close, but its spread or tails are off. A richer "
        "family, such as a mixture, would be closer.",
        gap);
  }
  return fmt::format(
      "q is {:.3g} nats from the posterior, and is a poor stand-in for it. Try a richer family, or "
      "another parameterisation of the model.",
      gap);
}

std::string mode_in_words(const MissedMode& mode, const std::vector<std::string>& names) {
  std::string place;
  for (Index j = 0; j < std::min(mode.location.size(), most_coordinates_named); ++j) {
    place += fmt::format("{}{} = {:.4g}", j > 0 ? ", " : "", names[j], mode.location[j]);
  }
  if (mode.location.size() > most_coordinates_named) place += ", …";
  return fmt::format(" The mode at ({}) holds {:.0f}% of the posterior and {:.0f}% of q.", place,
                     100 * mode.posterior_mass, 100 * mode.q_mass);
}

}  // namespace

std::string explain(const Assessment& assessment, const std::vector<std::string>& names,
                    const std::vector<std::string>& remarks) {
  std::string text = gap_in_words(assessment);
  const std::size_t missed = assessment.missed_modes.size();
  for (std::size_t k = 0; k < std::min(missed, most_modes_named); ++k) {
    text += mode_in_words(assessment.missed_modes[k], names);
  }
  if (missed > 0) {
    text += fmt::format(" Try a mixture with {} more component{}.", missed, missed > 1 ? "s" : "");
  }
  for (const std::string& remark : remarks) text += ' ' + remark;
  return text;
}

}  // namespace divfit
