// Gaussian(mean, Σ) in any dimension. Σ is diagonal, low rank plus diagonal, or full; the first two
// take memory linear in the dimension unless the dense covariance is asked for.
#pragma once

#include <memory>

#include "divfit/distributions/distribution.hpp"

namespace divfit {

class Gaussian final : public Distribution {
 public:
  enum class Form { diagonal, low_rank, full };

  Gaussian(double mean, double sd);
  static Gaussian diagonal(Vector mean, Vector sds);
  // Σ = diag(scales²) + factor factorᵀ. A scale is raised to at least 10⁻⁷ of its row of the
  // factor.
  static Gaussian low_rank(Vector mean, Vector scales, Matrix factor);
  static Gaussian full(Vector mean, const MatrixView& covariance);
  // Σ = lower lowerᵀ. Entries above the diagonal are ignored.
  static Gaussian from_cholesky(Vector mean, const MatrixView& lower);

  Form form() const;
  // The marginal standard deviations.
  const Vector& sds() const;
  // The diagonal part of Σ as given, or the diagonal of the Cholesky factor.
  const Vector& scales() const;
  // The low-rank factor, or the Cholesky factor; no columns if diagonal.
  const Matrix& factor() const;
  // The inverse of the Cholesky factor if full, else of the scales, as one column.
  const Matrix& whitening() const;
  Matrix cholesky_factor() const;
  double log_determinant() const;

  // Carries rows from the standard normal to this Gaussian, and back.
  Matrix from_standard(const MatrixView& normals) const;
  Matrix to_standard(const MatrixView& points) const;

  std::string name() const override { return "gaussian"; }
  std::string describe() const override;
  Kind kind() const override { return Kind::continuous; }
  Index dimension() const override;
  Bounds bounds() const override;
  Vector mean() const override;
  Matrix covariance() const override;
  Vector variances() const override { return sds().cwiseAbs2(); }
  Estimate entropy() const override;
  void write_log_densities(const MatrixView& points, VectorOut out) const override;
  double cdf(double x) const override;
  double quantile(double probability) const override;
  Matrix draw(Index count, Random& random) const override;
  Matrix from_unit_cube(const MatrixView& uniforms) const override;
  std::vector<double> landmarks(Index coordinate) const override;

 private:
  struct Parts;
  explicit Gaussian(Parts parts);

  std::shared_ptr<const Parts> parts_;
};

double standard_normal_cdf(double z);
double standard_normal_quantile(double probability);
Matrix standard_normal_quantiles(Matrix probabilities);

}  // namespace divfit
