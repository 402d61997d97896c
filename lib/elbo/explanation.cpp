#include "lib/elbo/explanation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ostream>
#include <sstream>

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

void print_wrapped(std::ostream& out, const std::string& text) {
  std::istringstream words(text);
  std::size_t column = 0;
  for (std::string word; words >> word; column += word.size()) {
    if (column > 0) {
      const bool fits = column + word.size() < 80;
      out << (fits ? ' ' : '\n');
      column = fits ? column + 1 : 0;
    }
    out << word;
  }
  out << '\n';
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

std::string to_string(Verdict verdict) {
  switch (verdict) {
    case Verdict::exact:
      return "exact";
    case Verdict::reliable:
      return "reliable";
    case Verdict::lower_bound:
      return "lower-bound";
    case Verdict::unreliable:
      break;
  }
  return "unreliable";
}

std::ostream& operator<<(std::ostream& out, const Assessment& assessment) {
  // Fixed decimals, since the ELBO and the evidence may be large and differ by little.
  const auto line = [&](const char* label, const std::optional<Estimate>& estimate) {
    if (!estimate || std::isnan(estimate->value)) return;
    const std::string error =
        estimate->error >= 5e-5 ? fmt::format(" ± {:.4f}", estimate->error) : "";
    out << fmt::format("{:<26}{:>12.4f}{}  ({})\n", label, estimate->value, error,
                       estimate->method);
  };
  line("ELBO", assessment.elbo);
  line("  expected log likelihood", assessment.expected_log_likelihood);
  line("  KL(q‖prior)", assessment.kl_to_prior);
  line("log evidence", assessment.log_evidence);
  line("gap, KL(q‖posterior)", assessment.gap);
  line("KL(posterior‖q)", assessment.forward_kl);
  out << "verdict: " << to_string(assessment.verdict);
  if (assessment.verdict != Verdict::exact && assessment.weighted_draws.points.rows() > 0) {
    if (assessment.k_hat) out << fmt::format(", k̂ {:.2f}", *assessment.k_hat);
    out << fmt::format(", effective sample size {:.0f} of {}",
                       assessment.weighted_draws.effective_sample_size,
                       assessment.weighted_draws.points.rows());
  }
  out << '\n';
  print_wrapped(out, assessment.explanation);
  return out;
}

}  // namespace divfit
