#include "divfit/distributions/univariate.hpp"

#include <cmath>

#include "lib/distributions/argument_checks.hpp"

namespace divfit {

Bounds Univariate::bounds() const {
  const auto [lower, upper] = support();
  return {Vector::Constant(1, lower), Vector::Constant(1, upper)};
}

Vector Univariate::mean() const { return Vector::Constant(1, expectation()); }

Matrix Univariate::covariance() const { return Matrix::Constant(1, 1, variance()); }

void Univariate::write_log_densities(const MatrixView& points, VectorOut out) const {
  const auto [lower, upper] = support();
  const bool discrete = kind() == Kind::discrete;
  for (Index i = 0; i < points.rows(); ++i) {
    const double x = points(i, 0);
    const bool within =
        x >= lower && x <= upper && std::isfinite(x) && (!discrete || x == std::floor(x));
    out[i] = within ? log_density_within(x) : -infinity;
  }
}

double Univariate::cdf(double x) const {
  check_cdf_argument(*this, x);
  const auto [lower, upper] = support();
  if (x >= upper) return 1;
  if (x < lower || x == -infinity) return 0;
  return cdf_within(kind() == Kind::discrete ? std::floor(x) : x);
}

double Univariate::quantile(double probability) const {
  check_quantile_argument(*this, probability);
  if (probability == 0) return support().lower;
  return probability == 1 ? support().upper : quantile_within(probability);
}

double Univariate::quantile_within(double probability) const {
  return Distribution::quantile(probability);
}

}  // namespace divfit
