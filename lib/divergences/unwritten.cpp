// Measures whose evaluation is not written yet. Each refuses to run.
#include "divfit/divergences/cross_entropy.hpp"
#include "divfit/divergences/frechet.hpp"
#include "divfit/divergences/jeffreys.hpp"
#include "divfit/divergences/mahalanobis.hpp"
#include "divfit/divergences/mmd.hpp"
#include "divfit/divergences/renyi.hpp"
#include "divfit/divergences/wasserstein.hpp"
#include "lib/core/checks.hpp"
#include "lib/transport/line_transport.hpp"
namespace divfit {
Estimate Wasserstein::between(const Distribution& p, const Distribution& q,
                              const MeasureOptions&) const {
  if (p.dimension() == 1) return line_wasserstein(p, q, order_);
  reject("{} is not implemented", name());
}
}  // namespace divfit
