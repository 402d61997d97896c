#include "solvers/families/gaussian_charts.hpp"

#include <cmath>
#include <numbers>
#include <utility>

#include "lib/numerics/linear_algebra.hpp"
#include "lib/numerics/moments.hpp"

namespace divfit {
namespace {

// A log SD has Fisher information 2.
constexpr double log_sd_rate = 1 / std::numbers::sqrt2;

// 1 for each free entry, 0 for each held one.
Vector free_mask(const Held& held, Index dimension) {
  return Vector::NullaryExpr(dimension, [&](Index j) { return held[j] ? 0.0 : 1.0; });
}

Vector grown_scales(const Vector& scales, const Vector& log_changes) {
  return scales.binaryExpr(log_changes,
                           [](double scale, double change) { return scale * std::exp(change); });
}

// Coordinates: the mean in SDs, then each log SD, or one for all if isotropic.
Chart diagonal_chart(const Gaussian& anchor, const GaussianOptions& options) {
  const Index dimension = anchor.dimension();
  const Index spreads = options.covariance == Covariance::isotropic ? 1 : dimension;
  const Vector mean_rates = anchor.sds().cwiseProduct(free_mask(options.mean, dimension));
  const Vector sd_rates =
      free_mask(options.sd, dimension) * log_sd_rate / std::sqrt(dimension / spreads);
  return {dimension + spreads, [=](const VectorView& step) {
            const Vector mean = anchor.mean() + mean_rates.cwiseProduct(step.head(dimension));
            Vector changes = sd_rates;
            for (Index j = 0; j < dimension; ++j) changes[j] *= step[dimension + j % spreads];
            const Gaussian moved = Gaussian::diagonal(mean, grown_scales(anchor.sds(), changes));
            return Member{moved, [=](Index, const MatrixView& points, const VectorView& weights,
                                     VectorOut gradient) {
                            const MomentSums sums = moment_sums(points, weights, mean, false);
                            for (Index j = 0; j < dimension; ++j) {
                              const double sd = moved.sds()[j];
                              gradient[j] += mean_rates[j] / sd * (sums.first[j] / sd);
                              gradient[dimension + j % spreads] +=
                                  sd_rates[j] * (sums.second(j, 0) / sd / sd - sums.total);
                            }
                          }};
          }};
}

// Derivatives of Σ w log q in the mean and in the Cholesky factor L, given W = L⁻¹.
struct DenseScore {
  Vector by_mean;
  Matrix by_lower;
};

DenseScore dense_score(const Vector& mean, const Matrix& whitening, const MatrixView& points,
                       const VectorView& weights) {
  const MomentSums sums = moment_sums(points, weights, mean, true);
  Matrix excess = multiply_a_bt(multiply(whitening, sums.second), whitening);
  excess.diagonal().array() -= sums.total;
  return {multiply_at_b(whitening, multiply(whitening, sums.first)),
          multiply_at_b(whitening, excess)};
}

// Coordinates: the whitened mean, then the lower triangle of A in L = L₀ A, with its diagonal in
// logarithms. A row of L whose SD is held is scaled back to that length.
Chart full_chart(const Gaussian& anchor, const GaussianOptions& options) {
  const Index dimension = anchor.dimension();
  const Matrix mean_rates = free_mask(options.mean, dimension).asDiagonal() * anchor.factor();
  return {dimension * (dimension + 3) / 2, [=, held_sds = options.sd](const VectorView& step) {
            const Vector mean = anchor.mean() + multiply(mean_rates, step.head(dimension));
            Matrix change = Matrix::Zero(dimension, dimension);
            for (Index j = 0, at = dimension; j < dimension; at += dimension - j++) {
              change.col(j).tail(dimension - j) = step.segment(at, dimension - j);
              change(j, j) = std::exp(log_sd_rate * change(j, j));
            }
            Matrix lower = multiply(anchor.factor(), change);
            Vector rescalings = Vector::Zero(dimension);
            for (Index i = 0; i < dimension; ++i) {
              if (held_sds[i])
                lower.row(i) *= rescalings[i] = *held_sds[i] / lower.row(i).stableNorm();
            }
            const Gaussian moved = Gaussian::from_cholesky(mean, lower);
            return Member{
                moved, [=, diagonal = Vector(change.diagonal())](Index, const MatrixView& points,
                                                                 const VectorView& weights,
                                                                 VectorOut gradient) {
                  DenseScore score = dense_score(mean, moved.whitening(), points, weights);
                  for (Index i = 0; i < dimension; ++i) {
                    if (rescalings[i] == 0) continue;
                    const Matrix along = moved.factor().row(i) / moved.sds()[i];
                    score.by_lower.row(i) -= score.by_lower.row(i).dot(along.row(0)) * along;
                    score.by_lower.row(i) *= rescalings[i];
                  }
                  gradient.head(dimension) += multiply_at_b(mean_rates, score.by_mean);
                  Matrix by_change = multiply_at_b(anchor.factor(), score.by_lower);
                  for (Index j = 0, at = dimension; j < dimension; at += dimension - j++) {
                    by_change(j, j) *= log_sd_rate * diagonal[j];
                    gradient.segment(at, dimension - j) += by_change.col(j).tail(dimension - j);
                  }
                }};
          }};
}

// Coordinates: the whitened mean, each log scale, then the whitened change in the factor.
Chart low_rank_chart(const Gaussian& anchor, const GaussianOptions& options) {
  const Index dimension = anchor.dimension();
  const Index rank = anchor.factor().cols();
  const Matrix root = anchor.cholesky_factor();
  const Matrix mean_rates = free_mask(options.mean, dimension).asDiagonal() * root;
  return {dimension * (2 + rank), [=](const VectorView& step) {
            const Vector mean = anchor.mean() + multiply(mean_rates, step.head(dimension));
            const Eigen::Map<const Matrix> change(step.data() + 2 * dimension, dimension, rank);
            const Vector asked =
                grown_scales(anchor.scales(), log_sd_rate * step.segment(dimension, dimension));
            const Gaussian moved =
                Gaussian::low_rank(mean, asked, anchor.factor() + multiply(root, change));
            return Member{moved, [=, whitening = invert_lower(moved.cholesky_factor())](
                                     Index, const MatrixView& points, const VectorView& weights,
                                     VectorOut gradient) {
                            const DenseScore score = dense_score(mean, whitening, points, weights);
                            const Matrix twice_by_covariance = multiply(score.by_lower, whitening);
                            Vector by_log_scales = twice_by_covariance.diagonal().cwiseProduct(
                                moved.scales().cwiseAbs2());
                            Matrix by_factor = multiply(twice_by_covariance, moved.factor());
                            // A scale that was raised follows its row of the factor.
                            for (Index j = 0; j < dimension; ++j) {
                              if (moved.scales()[j] == asked[j]) continue;
                              const auto row = moved.factor().row(j);
                              by_factor.row(j) +=
                                  std::exchange(by_log_scales[j], 0) / row.squaredNorm() * row;
                            }
                            gradient.head(dimension) += multiply_at_b(mean_rates, score.by_mean);
                            gradient.segment(dimension, dimension) += log_sd_rate * by_log_scales;
                            Eigen::Map<Matrix>(gradient.data() + 2 * dimension, dimension, rank) +=
                                multiply_at_b(root, by_factor);
                          }};
          }};
}

}  // namespace

Covariance covariance_form(const GaussianOptions& options, Index dimension) {
  if (dimension == 1) return Covariance::diagonal;
  return options.covariance == Covariance::automatic ? Covariance::full : options.covariance;
}

Chart gaussian_chart(const Gaussian& anchor, const GaussianOptions& options) {
  if (anchor.form() == Gaussian::Form::diagonal) return diagonal_chart(anchor, options);
  return anchor.form() == Gaussian::Form::full ? full_chart(anchor, options)
                                               : low_rank_chart(anchor, options);
}

}  // namespace divfit
