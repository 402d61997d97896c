#include "lib/sampling/flare.hpp"

#include <algorithm>
#include <cmath>

#include "lib/kernels/elementwise.hpp"
#include "lib/numerics/rows.hpp"
#include "lib/sampling/estimation.hpp"
#include "lib/sampling/psis.hpp"

namespace divfit {
namespace {

// Past this many standard deviations of the pivot, the centres and widths stay as they are.
constexpr double furthest_pivot = 6;
constexpr double steepest_rate = 4;
// t = y (1 + stretch |y|) for the straightened y. A multivariate t reaches far along the pivot only
// by straying on every axis at once, so the pivot needs a longer tail of its own.
constexpr double pivot_stretch = 0.25;

// The columns 1, t and t².
Matrix powers_of(const VectorView& pivot) {
  Matrix powers = Matrix::Ones(pivot.size(), 3);
  powers.col(1) = pivot.cwiseMax(-furthest_pivot).cwiseMin(furthest_pivot);
  powers.col(2) = powers.col(1).cwiseAbs2();
  return powers;
}

// exp(t[i] · rates[j])
Matrix widths_at(const VectorView& t, const Vector& rates) {
  Matrix widths(t.size(), rates.size());
  for (Index j = 0; j < rates.size(); ++j) widths.col(j) = rates[j] * t;
  kernels::exp(widths.data(), widths.size(), 0, widths.data());
  return widths;
}

// For each column of `values`, the least-squares quadratic under that column of `precisions`.
Matrix fit_quadratics(const Matrix& powers, const Matrix& values, const Matrix& precisions) {
  Matrix higher(powers.rows(), 5);
  higher << powers, powers.col(2).cwiseProduct(powers.col(1)), powers.col(2).cwiseAbs2();
  const Matrix moments = multiply_at_b(higher, precisions);
  const Matrix products = multiply_at_b(powers, values.cwiseProduct(precisions));
  Matrix coefficients = Matrix::Zero(3, values.cols());
  Matrix normal(3, 3);
  for (Index j = 1; j < values.cols(); ++j) {
    for (Index row = 0; row < 3; ++row) normal.col(row) = moments.col(j).segment(row, 3);
    if (const auto factor = cholesky(normal)) {
      const Matrix inverse = invert_lower(*factor);
      coefficients.col(j) = multiply_at_b(inverse, multiply(inverse, products.col(j)));
    }
  }
  return coefficients;
}

// Centres that stay put as the pivot moves, unless quadratics fit clearly better: their noise would
// miss a narrow neck. `upright` is the direction in which the pivot alone changes.
Matrix fit_bends(const Matrix& powers, const Matrix& z, const Matrix& precisions,
                 const VectorView& upright, double count) {
  const Index others = z.cols() - 1;
  const auto misfits = [&](const Matrix& bends) -> Vector {
    return (z - multiply(powers, bends))
        .cwiseAbs2()
        .cwiseProduct(precisions)
        .colwise()
        .sum()
        .tail(others);
  };
  Matrix straight = Matrix::Zero(3, z.cols());
  straight.row(1) = upright / upright[0];
  straight.row(0) = (z - multiply(powers, straight))
                        .cwiseProduct(precisions)
                        .colwise()
                        .sum()
                        .cwiseQuotient(precisions.colwise().sum());
  straight.col(0).setZero();
  const Matrix curved = fit_quadratics(powers, z, precisions);
  const double gain = (misfits(straight).array() / misfits(curved).array()).log().sum();
  return count * gain < 6.0 * others + 12 ? straight : curved;
}

}  // namespace

Flare::Flare(const Gaussian& shape, Index pivot)
    : centre_(shape.mean()),
      axes_(shape.cholesky_factor()),
      inverse_axes_(invert_lower(axes_)),
      log_determinant_(0.5 * shape.log_determinant()),
      bends_(Matrix::Zero(3, centre_.size())),
      rates_(Vector::Zero(centre_.size())) {
  turn(pivot);
}

Flare Flare::turned_to(Index pivot) const {
  Flare flare = *this;
  flare.centre_ = restore(Matrix::Zero(1, centre_.size())).transpose();
  flare.bends_.setZero();
  flare.rates_.setZero();
  flare.turn(pivot);
  return flare;
}

Flare::Straightened Flare::straighten(const MatrixView& points) const {
  const Matrix z = framed(points);
  const Matrix powers = powers_of(z.col(0));
  Straightened straight{
      (z - multiply(powers, bends_)).cwiseProduct(widths_at(powers.col(1), -rates_)),
      -rates_.sum() * powers.col(1).array() - log_determinant_};
  Vector roots = (1 + 4 * pivot_stretch * z.col(0).array().abs()).sqrt();
  straight.points.col(0) = 2 * z.col(0).array() / (1 + roots.array());
  kernels::log(roots.data(), roots.size(), roots.data());
  straight.log_jacobians -= roots;
  return straight;
}

Matrix Flare::restore(const MatrixView& straight) const {
  const Vector t = straight.col(0).array() * (1 + pivot_stretch * straight.col(0).array().abs());
  const Matrix powers = powers_of(t);
  Matrix z = straight.cwiseProduct(widths_at(powers.col(1), rates_)) + multiply(powers, bends_);
  z.col(0) = t;
  return multiply_a_bt(z, axes_).rowwise() + centre_.transpose();
}

std::optional<Flare> Flare::fitted_to(const Matrix& points, const Vector& weights,
                                      double degrees) const {
  if (effective_size(weights) < 20) return std::nullopt;
  Flare flare = *this;
  for (int pass = 0; pass < 2; ++pass) {
    const Vector robust =
        robust_weights(weights, flare.straighten(points).points.rowwise().squaredNorm(), degrees);
    // Turning the axes estimates a dense matrix, which only adds noise unless the draws are many.
    const bool may_turn = pass > 0 && effective_size(weights) > points.cols() * points.cols();
    if (may_turn && !flare.decorrelate(points, robust)) return std::nullopt;
    if (!flare.fit_pivot(points, weights)) return std::nullopt;
    flare.fit_axes(points, robust);
    if (!flare.is_finite()) return std::nullopt;
  }
  return flare;
}

std::optional<Flare> Flare::fitted_to_slopes(const Matrix& points, const Matrix& gradients,
                                             const Vector& weights) const {
  Flare flare = *this;
  if (!flare.fit_pivot(points, weights) || !flare.turn_to_slopes(points, gradients))
    return std::nullopt;
  // A Newton step from each point lands on the centre for its pivot.
  const Matrix z = flare.framed(points);
  const Matrix powers = powers_of(z.col(0));
  const Matrix precisions = widths_at(powers.col(1), -2 * flare.rates_);
  flare.bends_ = fit_quadratics(
      powers, z + multiply(gradients, flare.axes_).cwiseQuotient(precisions), precisions);
  return flare.is_finite() ? std::optional(flare) : std::nullopt;
}

Gaussian Flare::outline() const {
  return Gaussian::diagonal(restore(Matrix::Zero(1, centre_.size())).transpose(),
                            axes_.rowwise().norm());
}

// A reflection makes the pivot's direction the first, and barely disturbs the other axes.
void Flare::turn(Index pivot) {
  pivot_ = pivot;
  Vector normal = axes_.row(pivot).normalized();
  Index nearest = 0;
  normal.cwiseAbs().maxCoeff(&nearest);
  normal[nearest] += std::copysign(1.0, normal[nearest]);
  normal.normalize();
  Matrix reflection = -2 * multiply_a_bt(normal, normal);
  reflection.diagonal().array() += 1;
  reflection.col(0).swap(reflection.col(nearest));
  change_axes(reflection, reflection.transpose(), 0);
}

Matrix Flare::framed(const MatrixView& points) const {
  return multiply_a_bt(points.rowwise() - centre_.transpose(), inverse_axes_);
}

void Flare::change_axes(const Matrix& change, const Matrix& inverse_change,
                        double log_determinant) {
  axes_ = multiply(axes_, change);
  inverse_axes_ = multiply(inverse_change, inverse_axes_);
  bends_ = multiply_a_bt(bends_, inverse_change);
  log_determinant_ += log_determinant;
}

void Flare::change_other_axes(const Matrix& change, const Matrix& inverse_change,
                              double log_determinant) {
  const auto padded = [](const Matrix& corner) {
    Matrix whole = Matrix::Identity(corner.rows() + 1, corner.cols() + 1);
    whole.bottomRightCorner(corner.rows(), corner.cols()) = corner;
    return whole;
  };
  change_axes(padded(change), padded(inverse_change), log_determinant);
}

bool Flare::is_finite() const {
  return axes_.allFinite() && inverse_axes_.allFinite() && bends_.allFinite();
}

bool Flare::fit_pivot(const Matrix& points, const Vector& weights) {
  const Vector t = multiply_a_bt(points.rowwise() - centre_.transpose(), inverse_axes_.topRows(1));
  const double mean = weights.dot(t);
  const double sd = std::sqrt(weights.dot((t.array() - mean).square().matrix()));
  if (!(sd > 1e-3 && sd < infinity)) return false;
  centre_ += mean * axes_.col(0);
  axes_.col(0) *= sd;
  inverse_axes_.row(0) /= sd;
  log_determinant_ += std::log(sd);
  rates_ = (sd * rates_).cwiseMax(-steepest_rate).cwiseMin(steepest_rate);
  return true;
}

// Alternates weighted least squares for the centres with scoring steps for the rates. At the best
// rate, t has the same mean under the weights as under the weights times the squared residuals.
void Flare::fit_axes(const Matrix& points, const Vector& weights) {
  constexpr int steps = 3;
  const Matrix z = framed(points);
  const Matrix powers = powers_of(z.col(0));
  const Index others = z.cols() - 1;
  Matrix moments;
  for (int step = 0;; ++step) {
    const Matrix precisions = scale_rows(weights, widths_at(powers.col(1), -2 * rates_));
    const bool has_neck = std::abs(rates_.tail(others).mean()) > 0.25;
    bends_ = has_neck ? fit_bends(powers, z, precisions, inverse_axes_.col(pivot_),
                                  effective_size(weights))
                      : fit_quadratics(powers, z, precisions);
    moments =
        multiply_at_b(powers, (z - multiply(powers, bends_)).cwiseAbs2().cwiseProduct(precisions));
    if (step == steps) break;
    for (Index j = 1; j <= others; ++j) {
      const double mean = moments(1, j) / moments(0, j);
      const double variance = std::max(moments(2, j) / moments(0, j) - mean * mean, 0.5);
      rates_[j] = std::clamp(rates_[j] + (mean - weights.dot(powers.col(1))) / (2 * variance),
                             -steepest_rate, steepest_rate);
    }
    if (step < steps - 1) continue;
    const double common = rates_.tail(others).mean();
    const Vector spread = rates_.tail(others).array() - common;
    const double noise = 0.6 * (others - 1) / effective_size(weights);
    rates_.tail(others) = common + signal_share(spread.squaredNorm(), noise) * spread.array();
  }
  Vector sds = moments.row(0).cwiseSqrt();
  sds[0] = 1;
  axes_.array().rowwise() *= sds.transpose().array();
  inverse_axes_.array().colwise() /= sds.array();
  bends_.array().rowwise() /= sds.transpose().array();
  log_determinant_ += sds.array().log().sum();
}

// Removes the correlations among the other axes, then turns them to the directions that widen
// independently. In a centred hierarchy those are the groups' contrasts, and their common level.
bool Flare::decorrelate(const Matrix& points, const Vector& weights) {
  const Matrix straight = straighten(points).points;
  const Index others = straight.cols() - 1;
  const double count = effective_size(weights);
  const Matrix rest = straight.rightCols(others);
  const auto factor = cholesky(shrunk_correlations(second_moments(rest, weights), count));
  if (!factor) return false;
  const Matrix inverse = invert_lower(*factor);

  Vector t = powers_of(framed(points).col(0)).col(1);
  t.array() -= weights.dot(t);
  Matrix coupling = 0.5 * second_moments(multiply_a_bt(rest, inverse), weights.cwiseProduct(t));
  coupling.diagonal().setZero();
  coupling *= signal_share(coupling.squaredNorm(), 0.35 * others * (others - 1) / count);
  if (!coupling.allFinite()) return false;
  coupling.diagonal() = rates_.tail(others);
  const Spectrum spectrum = symmetric_spectrum(coupling);

  change_other_axes(multiply(*factor, spectrum.vectors), multiply_at_b(spectrum.vectors, inverse),
                    factor->diagonal().array().log().sum());
  rates_.tail(others) = spectrum.values;
  return true;
}

// Least squares gives the precision of the other axes as A + t B. They are turned until both are
// diagonal, and each line is then matched by an exponential.
bool Flare::turn_to_slopes(const Matrix& points, const Matrix& gradients) {
  const Matrix z = framed(points);
  const Index others = z.cols() - 1;
  const double middle = z.col(0).mean();
  const Vector t = z.col(0).array() - middle;
  Matrix terms(z.rows(), 2 * others + 3);
  terms << z.rightCols(others), t.asDiagonal() * z.rightCols(others), powers_of(t);
  const auto root = cholesky(multiply_at_b(terms, terms));
  if (!root) return false;
  const Matrix inverse_root = invert_lower(*root);
  const Matrix slopes = multiply(gradients, axes_.rightCols(others));
  const Matrix fitted =
      multiply_at_b(inverse_root, multiply(inverse_root, multiply_at_b(terms, slopes)));
  const auto precision_at = [&](Index first) -> Matrix {
    return -0.5 * (fitted.middleRows(first, others) + fitted.middleRows(first, others).transpose());
  };

  const auto factor = cholesky(precision_at(0));
  if (!factor || !fitted.allFinite()) return false;
  const Matrix inverse = invert_lower(*factor);
  const Spectrum growth =
      symmetric_spectrum(multiply_a_bt(multiply(inverse, precision_at(others)), inverse));
  const Vector rates = (-0.5 * growth.values).cwiseMax(-steepest_rate).cwiseMin(steepest_rate);
  const Vector sds = (rates.array() * (rates.array() * t.squaredNorm() / t.size() - middle)).exp();
  change_other_axes(multiply_at_b(inverse, growth.vectors) * sds.asDiagonal(),
                    sds.cwiseInverse().asDiagonal() * multiply(*factor, growth.vectors).transpose(),
                    (sds.array() / factor->diagonal().array()).log().sum());
  rates_.tail(others) = rates;
  return true;
}

}  // namespace divfit
