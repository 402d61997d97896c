#include "solvers/posterior/general_path.hpp"

#include "lib/core/checks.hpp"

namespace divfit {

PosteriorFit fit_by_general_path(const Posterior& /*posterior*/, const Family& family,
                                 const Divergence& divergence, const FitOptions& /*options*/,
                                 const GapOptions& /*gap_options*/) {
  reject("fit: a posterior takes Gaussians and their mixtures under reverse-kl, not {} under {}",
         family.name(), divergence.name());
}

}  // namespace divfit
