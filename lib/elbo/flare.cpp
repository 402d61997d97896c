#include "lib/elbo/flare.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lib/elbo/estimation.hpp"
#include "lib/elbo/psis.hpp"
#include "lib/kernels/elementwise.hpp"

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
  for (Index i = 0; i < z.rows(); ++i) {
    const double root = std::sqrt(1 + pivot_stretch * std::abs(z(i, 0)) * 4);
    straight.points(i, 0) = 2 * z(i, 0) / (1 + root);
    straight.log_jacobians[i] -= std::log(root);
  }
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
    if (!flare.axes_.allFinite() || !flare.inverse_axes_.allFinite() || !flare.bends_.allFinite()) {
      return std::nullopt;
    }
  }
  return flare;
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
    const Matrix precisions = weights.asDiagonal() * widths_at(powers.col(1), -2 * rates_);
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

  Matrix change = Matrix::Identity(others + 1, others + 1);
  Matrix inverse_change = change;
  change.bottomRightCorner(others, others) = multiply(*factor, spectrum.vectors);
  inverse_change.bottomRightCorner(others, others) = multiply_at_b(spectrum.vectors, inverse);
  change_axes(change, inverse_change, factor->diagonal().array().log().sum());
  rates_.tail(others) = spectrum.values;
  return true;
}

std::vector<Index> likely_pivots(const Matrix& points, const Matrix& z, const Vector& weights,
                                 Index count) {
  Matrix t = points.rowwise() - multiply_at_b(weights, points).row(0);
  t.array().rowwise() /= multiply_at_b(weights, t.cwiseAbs2()).row(0).array().sqrt().max(1e-300);
  const Matrix widening = multiply_at_b(weights.asDiagonal() * t, z.cwiseAbs2());
  const Matrix bending = multiply_at_b(weights.asDiagonal() * (t.array().square() - 1).matrix(), z);
  // A pivot that widens many axes alike shows in their sum long before it does in any one.
  const Vector scores = widening.rowwise().sum().cwiseAbs2() / z.cols() +
                        bending.cwiseAbs2().rowwise().maxCoeff() +
                        widening.cwiseAbs2().rowwise().maxCoeff();
  std::vector<Index> pivots(z.cols());
  std::iota(pivots.begin(), pivots.end(), 0);
  if (scores.allFinite()) {
    std::ranges::stable_sort(pivots, std::greater{}, [&](Index j) { return scores[j]; });
  }
  pivots.resize(std::min(count, z.cols()));
  return pivots;
}

}  // namespace divfit
