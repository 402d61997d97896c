#include "solvers/objectives/gaussian_pull.hpp"

#include "lib/numerics/linear_algebra.hpp"

namespace divfit {

// A Gaussian's score sees only the first two moments of the pulls, so 2D + 1 points carry any pull.
void add_pull(const Member& member, Index part, const Vector& mean, const Matrix& lower,
              const GaussianPull& pull, const VectorOut& gradient) {
  if (gradient.size() == 0) return;
  const Index dimension = mean.size();
  const Spectrum spectrum = symmetric_spectrum(pull.covariance);
  const Vector even = spectrum.values.array() + 0.5 * pull.log_weight;
  const Vector odd = 0.5 * multiply_at_b(spectrum.vectors, pull.mean);
  const Matrix axes = multiply(lower, spectrum.vectors).transpose();
  Matrix points(2 * dimension + 1, dimension);
  points << axes, -axes, Matrix::Zero(1, dimension);
  points.rowwise() += mean.transpose();
  Vector weights(points.rows());
  weights << even + odd, even - odd, pull.log_weight - 2 * even.sum();
  member.add_score(part, points, weights, gradient);
}

Matrix sandwich(const Matrix& outer, const Matrix& inner) {
  return multiply_a_bt(multiply(outer, inner), outer);
}

}  // namespace divfit
