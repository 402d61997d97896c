// A Gaussian with a full covariance L Lᵀ. A step (a, B) takes it to mean + L a and L B, where B is
// lower triangular with a logarithmic diagonal.
#include <cmath>

#include "lib/numerics/linear_algebra.hpp"
#include "solvers/posterior/shape.hpp"

namespace divfit::reverse_kl {
namespace {

class DenseShape final : public Shape {
 public:
  DenseShape(Vector mean, Matrix lower) : Shape(std::move(mean)), lower_(std::move(lower)) {}

  Index noise_dimension() const override { return dimension(); }
  bool is_dense() const override { return true; }
  double log_scale() const override { return lower_.diagonal().array().log().sum(); }
  Vector sds() const override { return lower_.rowwise().norm(); }
  Gaussian gaussian() const override { return Gaussian::from_cholesky(mean(), lower_); }

  Matrix spread(const MatrixView& noise) const override { return multiply_a_bt(noise, lower_); }
  Matrix gather(const MatrixView& vectors) const override { return multiply(vectors, lower_); }
  Matrix solve(const MatrixView& vectors) const override {
    if (inverse_.size() == 0) inverse_ = invert_lower(lower_);
    return multiply(multiply_a_bt(vectors, inverse_), inverse_);
  }

  ShapePtr placed(Vector mean, double factor) const override {
    return dense_shape(std::move(mean), factor * lower_);
  }

  Index step_size() const override { return dimension() * (dimension() + 3) / 2; }

  ShapePtr moved(const VectorView& step) const override {
    const Index size = dimension();
    Matrix change = Matrix::Zero(size, size);
    for (Index j = 0, at = size; j < size; at += size - j++) {
      change.col(j).tail(size - j) = step.segment(at, size - j);
      change(j, j) = std::exp(log_scale_unit * step[at]);
    }
    Vector centre = mean() + multiply(lower_, step.head(size));
    Matrix lower = multiply(lower_, change);
    const bool usable =
        centre.allFinite() && lower.allFinite() && is_resolved(centre, lower.diagonal());
    return usable ? dense_shape(std::move(centre), std::move(lower)) : nullptr;
  }

  Vector step_gradient(const VectorView& step, const Shape& /*result*/,
                       const Slope& slope) const override {
    const Index size = dimension();
    const Matrix in_change = multiply_at_b(lower_, multiply_at_b(slope.vectors, slope.noise));
    Vector gradient(step_size());
    gradient.head(size) = multiply_at_b(lower_, slope.mean);
    for (Index j = 0, at = size; j < size; at += size - j++) {
      gradient.segment(at, size - j) = in_change.col(j).tail(size - j);
      gradient[at] = log_scale_unit *
                     (in_change(j, j) * std::exp(log_scale_unit * step[at]) - slope.entropy_weight);
    }
    return gradient;
  }

 private:
  Matrix lower_;
  // Made when first needed, which for a lone Gaussian is seldom.
  mutable Matrix inverse_;
};

}  // namespace

ShapePtr dense_shape(Vector mean, Matrix lower) {
  return std::make_shared<const DenseShape>(std::move(mean), std::move(lower));
}

}  // namespace divfit::reverse_kl
