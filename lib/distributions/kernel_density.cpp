#include "divfit/distributions/kernel_density.hpp"

#include <algorithm>
#include <cmath>

#include "divfit/distributions/gaussian.hpp"
#include "divfit/distributions/log_densities.hpp"
#include "lib/core/checks.hpp"
#include "lib/distributions/argument_checks.hpp"
#include "lib/distributions/conversions.hpp"
#include "lib/distributions/describe.hpp"
#include "lib/distributions/kernel_grid.hpp"
#include "lib/distributions/kernel_tree.hpp"

namespace divfit {
namespace {

Vector choose_bandwidths(const Samples& samples, std::optional<double> bandwidth) {
  if (bandwidth) {
    require_positive("KernelDensity: bandwidth", *bandwidth);
    return Vector::Constant(samples.dimension(), *bandwidth);
  }
  const double size = effective_rows(samples);
  const auto dimension = static_cast<double>(samples.dimension());
  Vector spreads = samples.variances().cwiseSqrt();
  require_positive("KernelDensity: without a bandwidth, the samples' sd", spreads);
  if (dimension > 1) return spreads * std::pow(4 / (dimension + 2) / size, 1 / (dimension + 4));
  const double by_quartiles = (samples.quantile(0.75) - samples.quantile(0.25)) / 1.34;
  if (by_quartiles > 0) spreads[0] = std::min(spreads[0], by_quartiles);
  return spreads * 0.9 * std::pow(size, -0.2);
}

// In one dimension, many samples are shared linearly between the points of a grid 1/16 of a
// bandwidth apart. That keeps the mean, and widens the kernel by about 0.03%.
Samples kernel_centres(const Samples& samples, const Vector& bandwidths) {
  Atoms atoms = samples.atoms();
  if (samples.dimension() > 1 || atoms.masses.size() <= 1024) return as_samples(std::move(atoms));
  const double origin = samples.quantile(0.5);
  const double spacing = bandwidths[0] / 16;
  std::vector<double> values;
  std::vector<double> masses;
  double current = -infinity;
  for (Index i = 0; i < atoms.masses.size(); ++i) {
    const double position = (atoms.points(i, 0) - origin) / spacing;
    const double cell = std::floor(position);
    if (cell != std::exchange(current, cell)) {
      values.insert(values.end(), {origin + cell * spacing, origin + (cell + 1) * spacing});
      masses.insert(masses.end(), {0, 0});
    }
    masses.end()[-2] += atoms.masses[i] * (cell + 1 - position);
    masses.back() += atoms.masses[i] * (position - cell);
  }
  return as_samples(Table::from_counts(masses).on(values).atoms());
}

}  // namespace

// In units of the bandwidths, about `origin`.
struct KernelDensity::Sums {
  Vector origin;
  KernelTree tree;
  std::optional<KernelGrid> grid;
};

KernelDensity::KernelDensity(const Samples& samples, std::optional<double> bandwidth)
    : bandwidths_(choose_bandwidths(samples, bandwidth)),
      centres_(kernel_centres(samples, bandwidths_)) {
  const Vector origin = centres_.points().row(centres_.size() / 2);
  const Matrix scaled = (centres_.points().rowwise() - origin.transpose()).array().rowwise() /
                        bandwidths_.transpose().array();
  require_finite("KernelDensity: samples / bandwidth", scaled);
  sums_ = std::make_shared<const Sums>(
      Sums{origin, {scaled, centres_.weights()}, KernelGrid::over(scaled, centres_.weights())});
}

std::string KernelDensity::describe() const {
  return fmt::format("kernel-density(bandwidth {})", describe_point(bandwidths_));
}

Bounds KernelDensity::bounds() const { return Gaussian::diagonal(mean(), bandwidths_).bounds(); }

Matrix KernelDensity::covariance() const {
  Matrix result = centres_.covariance();
  result.diagonal() += bandwidths_.cwiseAbs2();
  return result;
}

void KernelDensity::write_log_densities(const MatrixView& points, VectorOut out) const {
  const double peak = -bandwidths_.array().log().sum() - 0.5 * dimension() * log_two_pi;
  Vector point(dimension());
  for (Index i = 0; i < points.rows(); ++i) {
    point = (points.row(i).transpose() - sums_->origin).cwiseQuotient(bandwidths_);
    const auto sum = sums_->grid ? sums_->grid->sum(point) : std::nullopt;
    out[i] = peak + (sum ? std::log(*sum) : sums_->tree.log_sum(point));
  }
}

double KernelDensity::cdf(double x) const {
  check_cdf_argument(*this, x);
  // Centres ascend, and one further below than this counts in full.
  const auto centres = centres_.points().col(0);
  const double reach = 8.5 * bandwidths_[0];
  double sum = centres_.cdf(x - reach);
  if (sum == 1) return 1;
  for (Index i = std::upper_bound(centres.begin(), centres.end(), x - reach) - centres.begin();
       i < centres.size(); ++i) {
    const double share = standard_normal_cdf((x - centres[i]) / bandwidths_[0]);
    if (share <= 1e-17 * sum) break;
    sum += centres_.weights()[i] * share;
  }
  return std::min(sum, 1.0);
}

Matrix KernelDensity::draw(Index count, Random& random) const {
  const Matrix centres = centres_.draw(count, random);
  return centres + random.normals(count, dimension()) * bandwidths_.asDiagonal();
}

Matrix KernelDensity::from_unit_cube(const MatrixView& uniforms) const {
  // The leading digits of the first coordinate pick the centre, and its trailing ones are reused.
  Matrix own = uniforms;
  own.col(0) = uniforms.col(0).unaryExpr(
      [](double u) { return std::max(0x1p-53, u * 0x1p26 - std::floor(u * 0x1p26)); });
  return centres_.from_unit_cube(uniforms) +
         standard_normal_quantiles(std::move(own)) * bandwidths_.asDiagonal();
}

std::vector<double> KernelDensity::landmarks(Index coordinate) const {
  Vector centres = centres_.points().col(coordinate);
  std::sort(centres.begin(), centres.end());
  const double step = 2 * bandwidths_[coordinate];
  std::vector<double> marks;
  for (const double centre : centres) {
    if (marks.empty() || marks.back() < centre - 5 * step) marks.push_back(centre - 4 * step);
    while (marks.back() < centre + 4 * step) {
      marks.push_back(std::max(marks.back() + step, std::nextafter(marks.back(), infinity)));
    }
  }
  return marks;
}

}  // namespace divfit
