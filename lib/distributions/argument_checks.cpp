#include "lib/distributions/argument_checks.hpp"

#include <cmath>

#include "divfit/core/limits.hpp"
#include "lib/core/checks.hpp"

namespace divfit {
namespace {

void require_one_dimension(std::string_view function, const Distribution& distribution) {
  if (distribution.dimension() == 1) return;
  reject("{}: the {} has {} dimensions, but must have 1", function, distribution.name(),
         distribution.dimension());
}

double checked_sum(std::string_view argument, const Vector& masses) {
  if (masses.size() == 0) reject("{} is empty", argument);
  require_count(fmt::format("{}' size", argument), masses.size(), 1, limits::entries);
  const double sum = masses.sum();
  if (!std::isfinite(sum) || masses.minCoeff() < 0) require_non_negative(argument, masses);
  return sum;
}

}  // namespace

void check_cdf_argument(const Distribution& distribution, double x) {
  require_one_dimension("cdf", distribution);
  if (std::isnan(x)) reject("cdf: x is nan");
}

void check_quantile_argument(const Distribution& distribution, double probability) {
  require_one_dimension("quantile", distribution);
  require_probability("quantile: probability", probability);
}

void require_shape(std::string_view argument, double shape) {
  require_positive(argument, shape);
  if (shape > limits::count)
    reject("{} is {}, past the limit of {}", argument, shape, limits::count);
}

void require_square(std::string_view argument, const MatrixView& matrix, Index dimension) {
  if (matrix.rows() != dimension || matrix.cols() != dimension) {
    reject("{} is {} × {}, but the mean has size {}", argument, matrix.rows(), matrix.cols(),
           dimension);
  }
  if (!std::isfinite(matrix.sum())) require_finite(argument, matrix);
}

void require_covariance(std::string_view argument, const MatrixView& matrix, Index dimension) {
  require_square(argument, matrix, dimension);
  const Vector sds = matrix.diagonal().cwiseAbs().cwiseSqrt();
  // A few columns at a time, so that the matching rows share their cache lines.
  for (Index first = 0; first < dimension; first += 8) {
    for (Index i = 0; i < std::min(first + 8, dimension); ++i) {
      for (Index j = std::max(first, i + 1); j < std::min(first + 8, dimension); ++j) {
        if (std::abs(matrix(i, j) - matrix(j, i)) <= 1e-6 * sds[i] * sds[j]) continue;
        reject("{0}[{1}, {2}] is {3} and [{2}, {1}] is {4}, but it must be symmetric", argument, i,
               j, matrix(i, j), matrix(j, i));
      }
    }
  }
}

Vector checked_probabilities(std::string_view argument, Vector probabilities) {
  const double sum = checked_sum(argument, probabilities);
  if (std::abs(sum - 1) > 1e-6) {
    reject("{} sum to {:.9g}, but must sum to 1", argument, sum);
  }
  // Leaving double rounding alone lets saved probabilities load back exactly.
  if (std::abs(sum - 1) > 1e-13) probabilities /= sum;
  return probabilities;
}

double normalise_weights(std::string_view argument, Vector& weights) {
  const double sum = checked_sum(argument, weights);
  if (sum == 0) reject("{} are all 0, but at least one must be positive", argument);
  if (sum == infinity) {
    weights *= 0x1p-64;
    return normalise_weights(argument, weights) + 64 * std::log(2);
  }
  weights /= sum;
  return std::log(sum);
}

}  // namespace divfit
