#include "solvers/starts/clusters.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "lib/kernels/gaussian.hpp"
#include "lib/numerics/operands.hpp"
#include "lib/numerics/ranking.hpp"
#include "solvers/families/members.hpp"

namespace divfit {
namespace {

void write_squared_distances(const Matrix& rows, const Vector& centre, Vector& out) {
  const Vector whitening = Vector::Constant(centre.size(), std::numbers::sqrt2);
  kernels::gaussian_log_densities(points_of(rows), centre.data(), whitening.data(), false, 0,
                                  out.data());
  out = -out;
}

// Greedy k-means++: each centre is the best of a few rows drawn by their squared distance.
Matrix seed_centres(const Matrix& rows, const Vector& weights, Index k, Random& random) {
  Matrix centres(k, rows.cols());
  Vector nearest = Vector::Constant(rows.rows(), infinity);
  Vector chances = weights;
  Vector trial(rows.rows());
  Vector best(rows.rows());
  for (Index c = 0; c < k; ++c) {
    std::partial_sum(chances.begin(), chances.end(), chances.begin());
    double least = infinity;
    for (int tries = c == 0 ? 1 : 2 + static_cast<int>(std::log(k)); tries > 0; --tries) {
      const double wanted = random.uniform() * chances[chances.size() - 1];
      const Index row =
          std::lower_bound(chances.begin(), chances.end() - 1, wanted) - chances.begin();
      write_squared_distances(rows, rows.row(row), trial);
      trial = trial.cwiseMin(nearest);
      if (const double spread = weights.dot(trial); spread < least) {
        least = spread;
        centres.row(c) = rows.row(row);
        best.swap(trial);
      }
    }
    nearest = best;
    chances = weights.cwiseProduct(nearest);
  }
  return centres;
}

}  // namespace

Matrix cluster_weights(const Matrix& metric, const Vector& weights, Index k, Random& random) {
  constexpr int lloyd_steps = 3;
  const Index count = metric.rows();
  Matrix centres = seed_centres(metric, weights, k, random);
  std::vector<Index> labels(count);
  Vector distances(count);
  for (int step = 0;; ++step) {
    Vector nearest = Vector::Constant(count, infinity);
    for (Index c = 0; c < k; ++c) {
      write_squared_distances(metric, centres.row(c), distances);
      // Arithmetic rather than a branch, which would be mispredicted.
      for (Index i = 0; i < count; ++i) labels[i] += (distances[i] < nearest[i]) * (c - labels[i]);
      nearest = nearest.cwiseMin(distances);
    }
    if (step == lloyd_steps) break;
    Vector totals = Vector::Zero(k);
    Matrix sums = Matrix::Zero(k, metric.cols());
    for (Index i = 0; i < count; ++i) {
      totals[labels[i]] += weights[i];
      for (Index j = 0; j < metric.cols(); ++j) sums(labels[i], j) += weights[i] * metric(i, j);
    }
    for (Index c = 0; c < k; ++c) {
      if (totals[c] > 0) centres.row(c) = sums.row(c) / totals[c];
    }
  }
  Matrix split = Matrix::Zero(count, k);
  for (Index i = 0; i < count; ++i) split(i, labels[i]) = weights[i];
  return split;
}

Matrix standardised(const Samples& samples) {
  const auto [centre, sds] = spread_of(samples);
  return (samples.points().rowwise() - centre.transpose()) * sds.cwiseInverse().asDiagonal();
}

Matrix shell_weights(const Matrix& metric, const Vector& weights, Index k) {
  const Vector radii = metric.rowwise().squaredNorm();
  Matrix split = Matrix::Zero(radii.size(), k);
  double inside = 0;
  for (const Index i : smallest_first(radii)) {
    split(i, std::min(k - 1, static_cast<Index>(inside * k))) = weights[i];
    inside += weights[i];
  }
  return split;
}

}  // namespace divfit
