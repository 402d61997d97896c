#include "solvers/modes/curvature.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lib/numerics/linear_algebra.hpp"

namespace divfit {
namespace {

constexpr double difference_step = 1e-3;
// Differences cannot tell an eigenvalue below this, relative to the diagonal, from zero.
constexpr double least_eigenvalue = 1e-8;

// −H z for each row z, in whitened coordinates. A rejected point is tried on the other side, and
// if that fails too, the walls stand in for the curvature.
Matrix curvature_products(Terrain& terrain, const Site& site, const Whitening& shape,
                          const Matrix& directions) {
  const Matrix points =
      (difference_step * shape.steps(directions)).rowwise() + site.point.transpose();
  Matrix changes(points.rows(), points.cols());
  const Vector heights = terrain.heights(points, changes);
  changes.rowwise() -= site.gradient.transpose();
  Matrix products = shape.whiten_gradients(changes) / -difference_step;
  for (Index row = 0; row < points.rows(); ++row) {
    if (heights[row] > -infinity && products.row(row).allFinite()) continue;
    const Site other = terrain.visit(2 * site.point - points.row(row).transpose());
    products.row(row) = shape.whiten_gradient(other.gradient - site.gradient) / difference_step;
    if (!other.is_valid() || !products.row(row).allFinite()) {
      products.row(row) = directions.row(row) / (difference_step * difference_step);
    }
  }
  return products;
}

// The root of a curvature, or where there is none, the slope: one step then gains about a nat.
double stiffness(double curvature, double slope) {
  return curvature > 1e-16 ? std::sqrt(curvature) : std::clamp(std::abs(slope), 1e-4, 1.0);
}

// An R with R Rᵀ = |matrix|⁻¹, which takes each eigenvalue by its size.
Matrix unsigned_inverse_root(const Matrix& matrix) {
  const Spectrum spectrum = symmetric_spectrum(matrix);
  const Vector sizes = spectrum.values.cwiseAbs().cwiseMax(least_eigenvalue);
  return spectrum.vectors * sizes.cwiseSqrt().cwiseInverse().asDiagonal();
}

Curvature dense_curvature(Terrain& terrain, const Site& site, const Whitening& old) {
  const Index size = old.dimension();
  const Matrix products = curvature_products(terrain, site, old, Matrix::Identity(size, size));
  Matrix hessian = 0.5 * products + 0.5 * products.transpose();
  const Vector slope = old.whiten_gradient(site.gradient);

  // Ruiz's equilibration, since an indefinite matrix may have nothing on its diagonal.
  Vector widths = Vector::Ones(size);
  for (Index j = 0; j < size; ++j) {
    if (hessian.col(j).lpNorm<Eigen::Infinity>() > 1e-16) continue;
    hessian(j, j) = std::pow(stiffness(0, slope[j]), 2);
  }
  for (int pass = 0; pass < 10; ++pass) {
    const Vector shrink = hessian.cwiseAbs().colwise().maxCoeff().cwiseSqrt().cwiseInverse();
    hessian.array().colwise() *= shrink.array();
    hessian.array().rowwise() *= shrink.transpose().array();
    widths.array() *= shrink.array();
  }

  const bool is_firm = cholesky(hessian - 1e-3 * Matrix::Identity(size, size)).has_value();
  const Matrix root = is_firm ? Matrix(invert_lower(*cholesky(hessian)).transpose())
                              : unsigned_inverse_root(hessian);
  const auto factor = cholesky(multiply_a_bt(root, root));
  if (!factor) return {Whitening::dense(site.point, old.lower)};
  Matrix lower = multiply(old.lower, widths.asDiagonal() * *factor);
  if (!lower.allFinite() || lower.diagonal().minCoeff() < 1e-150) lower = old.lower;
  return {Whitening::dense(site.point, std::move(lower)),
          is_firm && widths.minCoeff() > 1e-2 && widths.maxCoeff() < 1e3};
}

// Scales each row of the Hessian towards length 1, from its products with random signs (Bradley
// and Murray 2011).
Curvature diagonal_curvature(Terrain& terrain, const Site& site, const Whitening& old,
                             Random& random) {
  constexpr Index probes = 8;
  Curvature curvature{Whitening::diagonal(site.point, old.scales)};
  for (int pass = 0; pass < 4 && !curvature.is_settled; ++pass) {
    const Matrix signs = (random.uniforms(probes, old.dimension()).array() - 0.5).sign();
    const Matrix products = curvature_products(terrain, site, curvature.shape, signs);
    curvature.is_settled = true;
    for (Index j = 0; j < old.dimension(); ++j) {
      double& scale = curvature.shape.scales[j];
      const double shrink =
          stiffness(products.col(j).stableNorm() / std::sqrt(probes), scale * site.gradient[j]);
      scale /= shrink;
      if (shrink > 4 || shrink < 0.25) curvature.is_settled = false;
    }
  }
  return curvature;
}

// Each of the directions, one in each row, taken both ways from the centre.
Matrix both_ways(const Vector& centre, const Matrix& directions) {
  Matrix points(2 * directions.rows(), centre.size());
  points.topRows(directions.rows()) = directions;
  points.bottomRows(directions.rows()) = -directions;
  return points.rowwise() + centre.transpose();
}

// Every axis of a dense shape, and the few widest of a diagonal one.
Matrix axes_to_follow(const Whitening& shape) {
  if (shape.is_dense()) return shape.lower.transpose();
  Matrix axes = Matrix::Zero(4, shape.dimension());
  Vector scales = shape.scales;
  for (Index row = 0; row < axes.rows(); ++row) {
    Index widest = 0;
    scales.maxCoeff(&widest);
    axes(row, widest) = std::exchange(scales[widest], 0);
  }
  return axes;
}

}  // namespace

Curvature measure_curvature(Terrain& terrain, const Site& site, const Whitening& old,
                            Random& random) {
  return old.is_dense() ? dense_curvature(terrain, site, old)
                        : diagonal_curvature(terrain, site, old, random);
}

void calibrate_axes(Terrain& terrain, double peak_height, Whitening& shape) {
  if (!shape.is_dense()) return;
  const Index size = shape.dimension();
  const Vector heights = terrain.heights(both_ways(shape.centre, shape.lower.transpose()));
  for (Index j = 0; j < size; ++j) {
    Vector sides(2);
    sides << heights[j], heights[size + j];
    const bool too_wide = peak_height - sides.maxCoeff() > 4;
    const auto is_off = [&] {
      return too_wide ? peak_height - sides.maxCoeff() > 4 : peak_height - sides.minCoeff() < 0.06;
    };
    for (int attempt = 0; attempt < 30 && is_off() && !terrain.exhausted(); ++attempt) {
      shape.lower.col(j) *= too_wide ? 0.4 : 2.5;
      sides = terrain.heights(both_ways(shape.centre, shape.lower.col(j).transpose()));
    }
  }
  shape.scales = shape.lower.diagonal();
}

bool has_endless_ray(Terrain& terrain, double height, const Whitening& shape,
                     const VectorView& heading) {
  constexpr double near = 1e5;
  constexpr double further = 1e3;
  Matrix directions = axes_to_follow(shape);
  if (!heading.isZero(0)) {
    directions.conservativeResize(directions.rows() + 1, Eigen::NoChange);
    directions.bottomRows(1) = heading.transpose();
  }
  // An axis that unsettled curvature has left far too short would lead nowhere, and look flat.
  directions.array().colwise() /= (1e3 * directions.rowwise().stableNorm().array()).min(1);
  const Matrix points = both_ways(shape.centre, near * directions);
  const Vector heights = terrain.heights(points);
  for (Index row = 0; row < points.rows(); ++row) {
    if (height - heights[row] > 2 * std::log(near)) continue;
    const Vector far = shape.centre + further * (points.row(row).transpose() - shape.centre);
    if (heights[row] - terrain.height(far) <= 1.001 * std::log(further)) return true;
  }
  return false;
}

}  // namespace divfit
