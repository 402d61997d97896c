#include "solvers/objectives/slices.hpp"

#include <cmath>
#include <numbers>

#include "divfit/core/limits.hpp"
#include "lib/core/parallel.hpp"
#include "lib/nodes/sobol.hpp"
#include "lib/numerics/linear_algebra.hpp"
#include "solvers/families/members.hpp"
#include "solvers/objectives/shares.hpp"
#include "solvers/objectives/sketch.hpp"

namespace divfit {
namespace {

Index slice_count(const Distribution& example, Effort effort) {
  const Index square = example.dimension() * example.dimension();
  if (effort == Effort::rough) return std::min<Index>(2 * square, 256);
  // A covariance is only determined by more slices than it has entries.
  const bool is_dense =
      member_as<Gaussian>(*Components(example).parts[0]).form() == Gaussian::Form::full;
  return std::min(16 * square, std::clamp<Index>(is_dense ? square : 0, 1024, 16384));
}

}  // namespace

Matrix even_directions(Index dimension, Index count, std::uint64_t seed) {
  if (dimension == 1) return Matrix::Ones(1, 1);
  if (dimension == 2) {
    Matrix directions(2, count);
    for (Index s = 0; s < count; ++s) {
      const double angle = std::numbers::pi * (s + 0.5) / count;
      directions.col(s) << std::cos(angle), std::sin(angle);
    }
    return directions;
  }
  Matrix directions = standard_normal_quantiles(sobol_points(count, dimension, seed)).transpose();
  directions.colwise().normalize();
  return directions;
}

GaussianPull Slices::Shadow::pull(double log_weight, const Vector& by_means,
                                  const Vector& by_sds) const {
  const Vector by_variances = 0.5 * by_sds.cwiseQuotient(sds);
  return {log_weight, multiply(whitened, by_means),
          multiply_a_bt(whitened * by_variances.asDiagonal(), whitened)};
}

Slices::Slices(const Distribution& target, const Distribution& example, Effort effort,
               std::uint64_t seed)
    : target_(target), effort_(effort), seed_(seed) {
  const Spread spread = spread_of(target);
  centre_ = spread.centre;
  directions_ = even_directions(centre_.size(), slice_count(example, effort), seed) *
                (std::sqrt(centre_.size()) / spread.sds.stableNorm());
}

Slices::Shadow Slices::shadow_of(const Gaussian& gaussian) const {
  Shadow shadow{gaussian.cholesky_factor()};
  shadow.whitened = multiply_at_b(shadow.lower, directions_);
  shadow.means = multiply_at_b(directions_, gaussian.mean() - centre_);
  shadow.sds = shadow.whitened.colwise().norm();
  return shadow;
}

void Slices::visit_target(const std::function<void(Index, const SortedAtoms&)>& visit) const {
  const Index fine_count = target_.kind() == Kind::continuous ? 16384 : limits::entries;
  const Samples points = sketch(target_, effort_ == Effort::fine ? fine_count : 1024, seed_);
  const Matrix centred = points.points().rowwise() - centre_.transpose();
  const auto weights = points.weights().head(points.is_weighted() ? points.size() : 0);
  for_blocks(count(), 8, [&](Index begin, Index size) {
    const Matrix shadows = multiply(centred, directions_.middleCols(begin, size));
    for (Index s = 0; s < size; ++s) visit(begin + s, sort_atoms(shadows.col(s), weights));
  });
}

ObjectiveTraits Slices::traits(double order) const {
  // In many dimensions the last digits come slowly, and are far below the noise of the slices.
  return {.tolerance = 1e-10 * std::pow(std::clamp(centre_.size() / 3.0, 1.0, 30.0), 3),
          .has_kinks = order < 2};
}

}  // namespace divfit
