// Draws from a distribution, one in each row, with optional weights. They have moments and a CDF,
// but no density: make a table of a discrete variable, and smooth a continuous one.
#pragma once

#include <memory>
#include <optional>

#include "divfit/distributions/distribution.hpp"
#include "divfit/distributions/table.hpp"

namespace divfit {

class Samples final : public Distribution {
 public:
  explicit Samples(Matrix points);
  // The weights are divided by their sum.
  Samples(Matrix points, Numbers weights);
  // Draws of one variable.
  static Samples of(Numbers values);
  static Samples of(Numbers values, Numbers weights);

  Index size() const { return points().rows(); }
  const Matrix& points() const;
  // They sum to 1.
  const Vector& weights() const;
  bool is_weighted() const;
  // The number of rows, or the sum of the weights if those are whole numbers.
  std::optional<double> sample_size() const;

  bool is_integer_valued() const;
  // In one dimension: the share of each distinct value.
  Table to_table() const;
  // In one dimension: the share of each of `bins` equal cells of [lower, upper], on their centres.
  Table histogram(Index bins, double lower, double upper) const;

  std::string name() const override { return "samples"; }
  std::string describe() const override;
  Kind kind() const override { return Kind::sampled; }
  Index dimension() const override { return points().cols(); }
  Bounds bounds() const override;
  Vector mean() const override;
  // Of the draws themselves: the divisor is n, not n − 1.
  Matrix covariance() const override;
  Vector variances() const override;
  // These two throw, since samples have no density.
  Estimate entropy() const override;
  void write_log_densities(const MatrixView& points, VectorOut out) const override;
  double cdf(double x) const override;
  double quantile(double probability) const override;
  Matrix from_unit_cube(const MatrixView& uniforms) const override;
  Atoms atoms() const override;

 private:
  struct Rows;
  Samples(Matrix points, std::optional<Vector> weights, std::nullptr_t);

  std::shared_ptr<const Rows> rows_;
};

}  // namespace divfit
