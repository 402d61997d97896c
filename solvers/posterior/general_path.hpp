// Fits to a posterior that the reverse-KL solver does not cover: other families, other divergences
// and held parameters.
#pragma once

#include "divfit/posterior/fit.hpp"

namespace divfit {

// Runs within the caller's thread limit, and ends with `report_fit`.
PosteriorFit fit_by_general_path(const Posterior& posterior, const Family& family,
                                 const Divergence& divergence, const FitOptions& options,
                                 const GapOptions& gap_options);

}  // namespace divfit
