#include "solvers/posterior/form.hpp"

#include <cmath>

#include "lib/numerics/linear_algebra.hpp"

namespace divfit::reverse_kl {
namespace {

// The directions in which `gaussian` is widest, compared with `scales`. None is left at zero,
// which is a saddle of the ELBO.
Matrix widest_directions(const Gaussian& gaussian, const Vector& scales, Index rank) {
  const Matrix relative = scales.cwiseInverse().asDiagonal() * gaussian.factor();
  const Spectrum spectrum = symmetric_spectrum(multiply_a_bt(relative, relative));
  const Vector lengths = (spectrum.values.tail(rank).array() - 1).max(0.1).sqrt();
  return scales.asDiagonal() * spectrum.vectors.rightCols(rank) * lengths.asDiagonal();
}

// Those that `gaussian` has, then random ones.
Matrix padded_loadings(const Gaussian& gaussian, Index rank, Random& random) {
  const Index size = gaussian.dimension();
  Matrix loadings = gaussian.scales().asDiagonal() * random.normals(size, rank) / std::sqrt(size);
  const Index kept = std::min(rank, gaussian.factor().cols());
  loadings.leftCols(kept) = gaussian.factor().leftCols(kept);
  return loadings;
}

}  // namespace

ShapePtr shape_near(const Gaussian& gaussian, const Form& form, Random& random) {
  if (form.dense) return dense_shape(gaussian.mean(), gaussian.cholesky_factor());

  const bool from_dense = gaussian.form() == Gaussian::Form::full;
  // Reverse KL matches the conditional standard deviations, not the marginal ones.
  Vector scales = from_dense
                      ? Vector(invert_lower(gaussian.factor()).colwise().norm().cwiseInverse())
                      : gaussian.scales();
  Matrix loadings = from_dense && form.rank > 0 ? widest_directions(gaussian, scales, form.rank)
                                                : padded_loadings(gaussian, form.rank, random);
  ShapePtr guide = from_dense ? dense_shape(gaussian.mean(), gaussian.factor()) : nullptr;
  if (form.isotropic) {
    if (!guide) guide = diagonal_shape(gaussian.mean(), scales);
    scales.setConstant(1 / std::sqrt(scales.array().square().inverse().mean()));
  }
  return factor_shape(gaussian.mean(), std::move(scales), std::move(loadings), form.isotropic,
                      std::move(guide));
}

}  // namespace divfit::reverse_kl
