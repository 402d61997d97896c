#include "divfit/fit/save.hpp"

namespace divfit {

SavedFit to_saved(const Fit& result, std::vector<std::string> names) {
  return {.distribution = result.distribution,
          .names = std::move(names),
          .status = to_string(result.status),
          .reason = result.reason,
          .family_name = result.family_name,
          .divergence_name = result.divergence_name,
          .divergence = result.divergence,
          .parameter_count = result.parameter_count,
          .evaluations = result.evaluations,
          .bic = result.bic};
}

SavedFit to_saved(const PosteriorFit& result) {
  SavedFit saved = to_saved(result, result.names);
  saved.posterior = SavedPosterior{.elbo = result.elbo,
                                   .log_evidence = result.log_evidence,
                                   .gap = result.gap,
                                   .verdict = to_string(result.verdict),
                                   .explanation = result.explanation,
                                   .k_hat = result.k_hat,
                                   .corrected = result.corrected(),
                                   .summary = result.summary,
                                   .parameters = result.parameters};
  return saved;
}

}  // namespace divfit
