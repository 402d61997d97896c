#include "divfit/distributions/marginal.hpp"

#include <set>

#include "divfit/distributions/gaussian.hpp"
#include "divfit/distributions/mixture.hpp"
#include "divfit/distributions/samples.hpp"
#include "divfit/distributions/uniform.hpp"
#include "lib/core/checks.hpp"

namespace divfit {
namespace {

// The Cholesky factor of rows rowsᵀ, by Gram–Schmidt. Forming that product would lose a
// correlation near 1.
Matrix lower_factor_of(Matrix rows) {
  Matrix lower = Matrix::Zero(rows.rows(), rows.rows());
  for (Index j = 0; j < rows.rows(); ++j) {
    lower(j, j) = rows.row(j).stableNorm();
    rows.row(j) /= lower(j, j);
    for (Index i = j + 1; i < rows.rows(); ++i) {
      lower(i, j) = rows.row(i).dot(rows.row(j));
      rows.row(i) -= lower(i, j) * rows.row(j);
    }
  }
  return lower;
}

Gaussian gaussian_marginal(const Gaussian& whole, const std::vector<Index>& axes) {
  Vector mean = whole.mean()(axes);
  Matrix rows = whole.factor()(axes, Eigen::indexing::all);
  if (whole.form() == Gaussian::Form::full)
    return Gaussian::from_cholesky(std::move(mean), lower_factor_of(std::move(rows)));
  return Gaussian::low_rank(std::move(mean), whole.scales()(axes), std::move(rows));
}

}  // namespace

AnyDistribution marginal(const AnyDistribution& distribution, const std::vector<Index>& axes) {
  if (axes.empty()) reject("marginal: axes is empty");
  std::set<Index> seen;
  for (const Index axis : axes) {
    require_count("marginal: an axis", axis, 0, distribution->dimension() - 1);
    if (!seen.insert(axis).second) reject("marginal: axis {} is listed twice", axis);
  }
  if (distribution->dimension() == 1) return distribution;
  if (const auto* gaussian = distribution.get_if<Gaussian>())
    return gaussian_marginal(*gaussian, axes);
  if (const auto* box = distribution.get_if<Uniform>())
    return Uniform::box(box->lower()(axes), box->upper()(axes));
  if (const auto* samples = distribution.get_if<Samples>()) {
    Matrix points = samples->points()(Eigen::indexing::all, axes);
    if (!samples->is_weighted()) return Samples(std::move(points));
    const auto size = samples->sample_size();
    return Samples(std::move(points), size ? Vector((*size * samples->weights()).array().round())
                                           : samples->weights());
  }
  const auto* mixture = distribution.get_if<Mixture>();
  if (!mixture) reject("marginal: there is no formula for a {}", distribution->name());
  std::vector<AnyDistribution> parts;
  for (const AnyDistribution& part : mixture->components()) parts.push_back(marginal(part, axes));
  return Mixture(mixture->weights(), std::move(parts));
}

}  // namespace divfit
