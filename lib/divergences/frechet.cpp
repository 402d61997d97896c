// With Σ₁ = A Aᵀ and Σ₂ = B Bᵀ, tr (Σ₁Σ₂)^½ is the sum of the singular values of AᵀB, and the
// covariances' share of the squared distance is the least ‖A − B R‖² over rotations R.
#include "divfit/divergences/frechet.hpp"

#include <cmath>

#include "divfit/distributions/samples.hpp"
#include "lib/core/checks.hpp"
#include "lib/core/estimates.hpp"
#include "lib/core/parallel.hpp"
#include "lib/distributions/conversions.hpp"
#include "lib/divergences/covariance_factor.hpp"
#include "lib/numerics/large_arrays.hpp"
#include "lib/numerics/linear_algebra.hpp"
#include "lib/numerics/root_trace.hpp"

namespace divfit {
namespace {

// Rotating the factors into line does not cancel, but is slow. It is used up to the first rank,
// and up to the second where the difference of traces has lost its digits.
constexpr Index small_rank = 12;
constexpr Index largest_aligned_rank = 256;

// Rotates pairs of columns of `cross` until all are orthogonal (one-sided Jacobi), and `b` alike.
void orthogonalise(Matrix& cross, Matrix& b) {
  for (int sweep = 0, rotations = 1; sweep < 40 && rotations > 0; ++sweep) {
    rotations = 0;
    for (Index i = 0; i < cross.cols(); ++i) {
      for (Index j = 0; j < i; ++j) {
        const double overlap = cross.col(i).dot(cross.col(j));
        const double first = cross.col(i).squaredNorm();
        const double second = cross.col(j).squaredNorm();
        if (std::abs(overlap) <= 1e-15 * std::sqrt(first) * std::sqrt(second) ||
            std::min(first, second) < 1e-200)
          continue;
        const double cotangent = (second - first) / (2 * overlap);
        const double tangent =
            std::copysign(1, cotangent) / (std::abs(cotangent) + std::hypot(1, cotangent));
        const double cosine = 1 / std::hypot(1, tangent);
        for (Matrix* matrix : {&cross, &b}) {
          for (Index row = 0; row < matrix->rows(); ++row) {
            const double x = (*matrix)(row, i);
            const double y = (*matrix)(row, j);
            (*matrix)(row, i) = cosine * (x - tangent * y);
            (*matrix)(row, j) = cosine * (y + tangent * x);
          }
        }
        ++rotations;
      }
    }
  }
}

double aligned_gap(const Matrix& a, Matrix b) {
  Matrix directions = multiply_at_b(a, b);
  orthogonalise(directions, b);
  for (auto direction : directions.colwise()) {
    const double length = direction.norm();
    direction *= length > 1e-100 ? 1 / length : 0;
  }
  const Matrix matched = multiply(a, directions);
  return (matched - b).squaredNorm() + (a - multiply_a_bt(matched, directions)).squaredNorm();
}

// aᵀ b, skipping the zeros of triangular factors.
Matrix cross_product(const Matrix& a, const Matrix& b) {
  const auto is_triangle = [](const Matrix& m) {
    return m.rows() == m.cols() && m.isLowerTriangular(0);
  };
  if (!is_triangle(a) || !is_triangle(b)) return multiply_at_b(a, b);
  const Index size = a.rows();
  Matrix cross = large_array(size, size);
  for_blocks(size, 256, [&](Index column, Index columns) {
    cross.middleCols(column, columns).setZero();
    for_blocks(size, 256, [&](Index row, Index rows) {
      const Index depth = size - std::max(row, column);
      add_product_at_b(a.block(size - depth, row, depth, rows),
                       b.block(size - depth, column, depth, columns), 1,
                       cross.block(row, column, rows, columns));
    });
  });
  return cross;
}

// The covariances' share of the distance.
Estimate factor_distance(Matrix a, Matrix b) {
  if (a.cols() < b.cols()) a.swap(b);
  if (b.cols() == 0) return closed_form(a.cols() == 0 ? 0 : a.stableNorm());
  if (a.cols() == b.cols() && a == b) return closed_form(0);
  // Fourth powers of the factors' entries must stay in range.
  const int exponent =
      std::ilogb(std::max({a.lpNorm<Eigen::Infinity>(), b.lpNorm<Eigen::Infinity>(), 1e-300}));
  const double unit = std::abs(exponent) > 20 ? std::ldexp(1, exponent) : 1;
  if (unit != 1) {
    a /= unit;
    b /= unit;
  }

  Estimate squared = closed_form(0);
  if (b.cols() > small_rank) {
    Matrix gram = large_array(b.cols(), b.cols());
    gram.setZero();
    add_lower_square(cross_product(b, a), 1, gram);
    const RootTrace shared = root_trace(std::move(gram));
    const double traces = a.squaredNorm() + b.squaredNorm();
    squared.value = traces - 2 * shared.value;
    const double rounding = 2 * shared.error + 1e-13 * traces;
    if (rounding > 1e-9 * squared.value) squared.error = rounding;
  }
  if (b.cols() <= small_rank || (squared.error > 0 && b.cols() <= largest_aligned_rank)) {
    squared = closed_form(aligned_gap(a, std::move(b)));
  }
  return transformed(squared, [&](double value) { return unit * std::sqrt(value); });
}

Estimate with_means(const Estimate& covariance_share, const Vector& mean_gap) {
  return transformed(covariance_share,
                     [&](double value) { return std::hypot(value, mean_gap.stableNorm()); });
}

// FID estimates a covariance from samples with the divisor n − 1.
double sd_correction(const Distribution& distribution) {
  const auto* samples = dynamic_cast<const Samples*>(&distribution);
  if (!samples) return 1;
  const double size = effective_rows(*samples);
  return size > 1 ? std::sqrt(size / (size - 1)) : 1;
}

Matrix factor_of(const Distribution& distribution) {
  const auto* samples = dynamic_cast<const Samples*>(&distribution);
  if (!samples || samples->size() > samples->dimension()) {
    return covariance_factor("frechet: covariance", distribution.covariance(),
                             distribution.dimension());
  }
  // With so few rows, they are themselves a smaller factor. Centred, they are dependent: the
  // reflection that takes the roots of the weights to the first axis leaves a first column of
  // zeros.
  Vector axis = samples->weights().cwiseSqrt();
  Matrix factor = (samples->points().transpose().colwise() - samples->mean()) * axis.asDiagonal();
  axis[0] += 1;
  add_product_a_bt(multiply(factor, axis), axis, -1 / axis[0], factor);
  return factor.rightCols(factor.cols() - 1);
}

}  // namespace

Estimate Frechet::between(const Distribution& p, const Distribution& q,
                          const MeasureOptions& /*options*/) const {
  const Vector gap = finite_mean(name(), p) - finite_mean(name(), q);
  if (is_uncorrelated(p) && is_uncorrelated(q)) {
    return with_means(closed_form((sd_correction(p) * p.variances().cwiseSqrt() -
                                   sd_correction(q) * q.variances().cwiseSqrt())
                                      .stableNorm()),
                      gap);
  }
  return with_means(
      factor_distance(sd_correction(p) * factor_of(p), sd_correction(q) * factor_of(q)), gap);
}

Estimate frechet(const VectorView& mean_p, const MatrixView& covariance_p, const VectorView& mean_q,
                 const MatrixView& covariance_q, const MeasureOptions& options) {
  require_size("frechet: mean_q", mean_q.size(), mean_p.size());
  require_finite("frechet: mean_p", mean_p);
  require_finite("frechet: mean_q", mean_q);
  Estimate covariance_share;
  with_threads(options.threads, [&] {
    Matrix factors[2];
    for_blocks(2, mean_p.size() > 64 ? 1 : 2, [&](Index begin, Index size) {
      if (begin == 0)
        factors[0] = covariance_factor("frechet: covariance_p", covariance_p, mean_p.size());
      if (begin + size == 2)
        factors[1] = covariance_factor("frechet: covariance_q", covariance_q, mean_p.size());
    });
    covariance_share = factor_distance(std::move(factors[0]), std::move(factors[1]));
  });
  return with_means(covariance_share, mean_p - mean_q);
}

}  // namespace divfit
