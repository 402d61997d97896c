// Measures whose evaluation is not written yet. Each refuses to run.
#include "divfit/divergences/cross_entropy.hpp"
#include "divfit/divergences/frechet.hpp"
#include "divfit/divergences/jeffreys.hpp"
#include "divfit/divergences/mahalanobis.hpp"
#include "divfit/divergences/mmd.hpp"
#include "divfit/divergences/renyi.hpp"
#include "divfit/divergences/wasserstein.hpp"
#include "lib/core/checks.hpp"
namespace divfit {
Estimate FDivergence::between(const Distribution&, const Distribution&,
                              const MeasureOptions&) const {
  reject("{} is not implemented", name());
}
Estimate AlphaDivergence::between(const Distribution&, const Distribution&,
                                  const MeasureOptions&) const {
  reject("{} is not implemented", name());
}
Estimate Renyi::between(const Distribution&, const Distribution&, const MeasureOptions&) const {
  reject("{} is not implemented", name());
}
Estimate Jeffreys::between(const Distribution&, const Distribution&, const MeasureOptions&) const {
  reject("{} is not implemented", name());
}
Estimate CrossEntropy::between(const Distribution&, const Distribution&,
                               const MeasureOptions&) const {
  reject("{} is not implemented", name());
}
Estimate Wasserstein::between(const Distribution&, const Distribution&,
                              const MeasureOptions&) const {
  reject("{} is not implemented", name());
}
Estimate Mmd::between(const Distribution&, const Distribution&, const MeasureOptions&) const {
  reject("{} is not implemented", name());
}
Estimate Frechet::between(const Distribution&, const Distribution&, const MeasureOptions&) const {
  reject("{} is not implemented", name());
}
Estimate Mahalanobis::between(const Distribution&, const Distribution&,
                              const MeasureOptions&) const {
  reject("{} is not implemented", name());
}
}  // namespace divfit
