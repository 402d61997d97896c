#include "divfit/divergences/mahalanobis.hpp"

#include "divfit/distributions/gaussian.hpp"
#include "lib/core/checks.hpp"
#include "lib/core/estimates.hpp"
#include "lib/divergences/covariance_factor.hpp"
#include "lib/numerics/linear_algebra.hpp"

namespace divfit {
namespace {

void require_full_rank(Index rank, Index dimension) {
  if (rank == dimension) return;
  reject("mahalanobis: the covariance has rank {} of {}, but must have full rank", rank, dimension);
}

Estimate length_under_variances(const Vector& gap, const Vector& variances) {
  require_full_rank((variances.array() > 0).count(), gap.size());
  return closed_form(gap.cwiseQuotient(variances.cwiseSqrt()).stableNorm());
}

Estimate length_under_covariance(const Vector& gap, const MatrixView& covariance) {
  Matrix factor = covariance_factor("mahalanobis: covariance", covariance, gap.size());
  require_full_rank(factor.cols(), gap.size());
  if (!factor.isLowerTriangular(0)) {
    const auto lower = cholesky(covariance);
    require_full_rank(gap.size() - (lower ? 0 : 1), gap.size());
    factor = *lower;
  }
  return closed_form(solve_lower(factor, gap).stableNorm());
}

}  // namespace

Estimate Mahalanobis::between(const Distribution& p, const Distribution& q,
                              const MeasureOptions& /*options*/) const {
  const Vector gap = finite_mean(name(), p) - finite_mean(name(), q);
  if (is_uncorrelated(p) && is_uncorrelated(q))
    return length_under_variances(gap, (p.variances() + q.variances()) / 2);
  return length_under_covariance(gap, (p.covariance() + q.covariance()) / 2);
}

Estimate mahalanobis(const VectorView& point, const Distribution& distribution) {
  require_size("mahalanobis: point", point.size(), distribution.dimension());
  require_finite("mahalanobis: point", point);
  if (const auto* normal = dynamic_cast<const Gaussian*>(&distribution)) {
    return closed_form(normal->to_standard(point.transpose()).stableNorm());
  }
  const Vector gap = point - finite_mean("mahalanobis", distribution);
  return is_uncorrelated(distribution) ? length_under_variances(gap, distribution.variances())
                                       : length_under_covariance(gap, distribution.covariance());
}

Estimate mahalanobis(const VectorView& x, const VectorView& y, const MatrixView& covariance) {
  require_size("mahalanobis: y", y.size(), x.size());
  require_finite("mahalanobis: x", x);
  require_finite("mahalanobis: y", y);
  return length_under_covariance(x - y, covariance);
}

}  // namespace divfit
