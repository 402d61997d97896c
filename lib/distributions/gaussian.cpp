#include "divfit/distributions/gaussian.hpp"

#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>

#include "divfit/core/limits.hpp"
#include "divfit/distributions/log_densities.hpp"
#include "lib/core/boost_policy.hpp"
#include "lib/core/checks.hpp"
#include "lib/core/parallel.hpp"
#include "lib/distributions/argument_checks.hpp"
#include "lib/distributions/describe.hpp"
#include "lib/kernels/gaussian.hpp"
#include "lib/kernels/normal_quantile.hpp"
#include "lib/numerics/linear_algebra.hpp"
#include "lib/numerics/operands.hpp"

namespace divfit {

struct Gaussian::Parts {
  Form form;
  Vector mean;
  Vector scales;
  Matrix factor;
  double log_determinant = 0;
  Matrix whitening;
  Vector sds;
  // With B = `axes`, Σ = S (I + B Bᵀ) S, whose middle has the square root I + B diag(stretch) Bᵀ
  // and the inverse square root I + B diag(shrink) Bᵀ.
  Matrix axes;
  Vector stretch;
  Vector shrink;
};

namespace {

void check_gaussian_mean(const Vector& mean, Index most_dimensions) {
  require_count("Gaussian: the dimension", mean.size(), 1, most_dimensions);
  require_finite("Gaussian: mean", mean);
}

[[noreturn]] void reject_covariance(const MatrixView& covariance) {
  const Vector values = symmetric_spectrum(covariance).values;
  const double rounding = 1e-15 * values.size() * values.cwiseAbs().maxCoeff();
  if (values[0] < -rounding) {
    reject("Gaussian: covariance has the eigenvalue {:.6g}, but must be positive definite",
           values[0]);
  }
  reject("Gaussian: covariance has rank {} of {}, but must be positive definite",
         (values.array() > rounding).count(), values.size());
}

// rows (I + axes diag(gains) axesᵀ)
Matrix scale_along(const Matrix& rows, const Matrix& axes, const Vector& gains) {
  const Matrix along = multiply(rows, axes) * gains.asDiagonal();
  return rows + multiply_a_bt(along, axes);
}

}  // namespace

double standard_normal_cdf(double z) { return 0.5 * std::erfc(-z / std::numbers::sqrt2); }

double standard_normal_quantile(double probability) {
  return 0 - std::numbers::sqrt2 * boost::math::erfc_inv(2 * probability, BoostPolicy{});
}

Matrix standard_normal_quantiles(Matrix probabilities) {
  for_blocks(probabilities.size(), 16384, [&](Index begin, Index size) {
    kernels::normal_quantiles(probabilities.data() + begin, size, probabilities.data() + begin);
  });
  return probabilities;
}

Gaussian::Gaussian(Parts parts) {
  require_size("Gaussian: sd", parts.scales.size(), parts.mean.size());
  require_positive("Gaussian: sd", parts.scales);
  for (const double scale : parts.scales) parts.log_determinant += 2 * std::log(scale);
  parts.whitening =
      parts.form == Form::full ? invert_lower(parts.factor) : Matrix(parts.scales.cwiseInverse());
  if (!parts.whitening.allFinite()) {
    reject("Gaussian: an sd of {} is too small to invert", parts.scales.minCoeff());
  }
  parts.sds = parts.form == Form::full ? Vector::Zero(parts.mean.size()) : parts.scales;
  for (Index i = 0; i < parts.mean.size() && parts.factor.cols() > 0; ++i) {
    parts.sds[i] = std::hypot(parts.sds[i], parts.factor.row(i).stableNorm());
  }
  if (parts.form == Form::low_rank) {
    parts.axes = with_orthogonal_columns(parts.whitening.col(0).asDiagonal() * parts.factor);
    const Vector roots = (1 + parts.axes.colwise().squaredNorm().array()).sqrt();
    parts.stretch = (roots.array() + 1).inverse();
    parts.shrink = -parts.stretch.cwiseQuotient(roots);
    for (const double root : roots) parts.log_determinant += 2 * std::log(root);
  }
  parts_ = std::make_shared<const Parts>(std::move(parts));
}

Gaussian::Gaussian(double mean, double sd)
    : Gaussian(diagonal(Vector::Constant(1, mean), Vector::Constant(1, sd))) {}

Gaussian Gaussian::diagonal(Vector mean, Vector sds) {
  check_gaussian_mean(mean, limits::dimension);
  Matrix no_factor(mean.size(), 0);
  return Gaussian(Parts{Form::diagonal, std::move(mean), std::move(sds), std::move(no_factor)});
}

Gaussian Gaussian::low_rank(Vector mean, Vector scales, Matrix factor) {
  if (factor.cols() == 0) return diagonal(std::move(mean), std::move(scales));
  check_gaussian_mean(mean, limits::dimension);
  require_size("Gaussian: each column of factor", factor.rows(), mean.size());
  require_count("Gaussian: the rank", factor.cols(), 1, limits::dense_dimension);
  require_finite("Gaussian: factor", factor);
  require_size("Gaussian: sd", scales.size(), mean.size());
  require_positive("Gaussian: sd", scales);
  // A smaller scale is within rounding of the same covariance, and leaves the density no digits.
  scales = scales.cwiseMax(1e-7 * factor.rowwise().stableNorm());
  return Gaussian(Parts{Form::low_rank, std::move(mean), std::move(scales), std::move(factor)});
}

Gaussian Gaussian::full(Vector mean, const MatrixView& covariance) {
  check_gaussian_mean(mean, limits::dense_dimension);
  require_covariance("Gaussian: covariance", covariance, mean.size());
  const Vector sds = covariance.diagonal().cwiseAbs().cwiseSqrt();
  const auto lower = cholesky(covariance);
  // A pivot this small is the rounding error of an exactly singular matrix.
  if (!lower || (lower->diagonal().array() < 3e-8 * sds.array()).any())
    reject_covariance(covariance);
  return from_cholesky(std::move(mean), *lower);
}

Gaussian Gaussian::from_cholesky(Vector mean, const MatrixView& lower) {
  check_gaussian_mean(mean, limits::dense_dimension);
  require_square("Gaussian: lower", lower, mean.size());
  return Gaussian(
      Parts{Form::full, std::move(mean), lower.diagonal(), lower.triangularView<Eigen::Lower>()});
}

Gaussian::Form Gaussian::form() const { return parts_->form; }
const Vector& Gaussian::scales() const { return parts_->scales; }
const Vector& Gaussian::sds() const { return parts_->sds; }
const Matrix& Gaussian::factor() const { return parts_->factor; }
const Matrix& Gaussian::whitening() const { return parts_->whitening; }
double Gaussian::log_determinant() const { return parts_->log_determinant; }
Index Gaussian::dimension() const { return parts_->mean.size(); }
Vector Gaussian::mean() const { return parts_->mean; }

Matrix Gaussian::covariance() const {
  require_count("Gaussian: the dimension of a dense covariance", dimension(), 1,
                limits::dense_dimension);
  if (form() == Form::diagonal) return scales().cwiseAbs2().asDiagonal();
  Matrix result = multiply_a_bt(factor(), factor());
  if (form() == Form::low_rank) result.diagonal() += scales().cwiseAbs2();
  return result;
}

Matrix Gaussian::cholesky_factor() const {
  if (form() == Form::full) return factor();
  return form() == Form::diagonal ? Matrix(scales().asDiagonal())
                                  : full(mean(), covariance()).factor();
}

Matrix Gaussian::from_standard(const MatrixView& normals) const {
  require_size("Gaussian: each row of normals", normals.cols(), dimension());
  Matrix points = form() == Form::full ? multiply_a_bt(normals, factor()) : Matrix(normals);
  if (form() == Form::low_rank) points = scale_along(points, parts_->axes, parts_->stretch);
  if (form() != Form::full) points.array().rowwise() *= scales().transpose().array();
  points.rowwise() += parts_->mean.transpose();
  return points;
}

Matrix Gaussian::to_standard(const MatrixView& points) const {
  require_size("Gaussian: each row of points", points.cols(), dimension());
  Matrix centred = points.rowwise() - parts_->mean.transpose();
  if (form() == Form::full) return multiply_a_bt(centred, parts_->whitening);
  centred.array().rowwise() *= parts_->whitening.col(0).transpose().array();
  return form() == Form::low_rank ? scale_along(centred, parts_->axes, parts_->shrink) : centred;
}

std::string Gaussian::describe() const {
  const bool correlated = dimension() > 1 && form() != Form::diagonal;
  return fmt::format("gaussian({}, {}{})", describe_point(mean()), describe_point(sds()),
                     correlated ? ", correlated" : "");
}

Bounds Gaussian::bounds() const {
  return {Vector::Constant(dimension(), -infinity), Vector::Constant(dimension(), infinity)};
}

Estimate Gaussian::entropy() const {
  return {0.5 * (dimension() * (1 + log_two_pi) + log_determinant()), 0, "closed form"};
}

void Gaussian::write_log_densities(const MatrixView& points, VectorOut out) const {
  const double peak = -0.5 * (dimension() * log_two_pi + log_determinant());
  const bool is_dense = form() == Form::full;
  if (form() == Form::low_rank) {
    out = peak - 0.5 * to_standard(points).rowwise().squaredNorm().array();
    return;
  }
  kernels::gaussian_log_densities(points_of(points), parts_->mean.data(), parts_->whitening.data(),
                                  is_dense, peak, out.data());
}

double Gaussian::cdf(double x) const {
  check_cdf_argument(*this, x);
  return standard_normal_cdf((x - parts_->mean[0]) / parts_->sds[0]);
}

double Gaussian::quantile(double probability) const {
  check_quantile_argument(*this, probability);
  return parts_->mean[0] + parts_->sds[0] * standard_normal_quantile(probability);
}

Matrix Gaussian::draw(Index count, Random& random) const {
  return from_standard(random.normals(count, dimension()));
}

Matrix Gaussian::from_unit_cube(const MatrixView& uniforms) const {
  return from_standard(standard_normal_quantiles(uniforms));
}

std::vector<double> Gaussian::landmarks(Index coordinate) const {
  std::vector<double> marks = {-11, -8.5, -6.5, -5, -3.5, -2.25, -1, 0,
                               1,   2.25, 3.5,  5,  6.5,  8.5,   11};
  const double sd = sds()[coordinate];
  for (double& mark : marks) mark = parts_->mean[coordinate] + sd * mark;
  return marks;
}

}  // namespace divfit
