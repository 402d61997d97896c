#include "divfit/elbo/assessment.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ostream>
#include <sstream>

namespace divfit {
namespace {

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
