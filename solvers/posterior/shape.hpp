// One Gaussian as a map of standard normal noise, x = mean + A z with A Aᵀ = Σ. A step moves it in
// whitened coordinates of its own, in which a step of length t costs about t²/2 nats of KL.
#pragma once

#include <memory>

#include "divfit/distributions/gaussian.hpp"

namespace divfit::reverse_kl {

class Shape;
using ShapePtr = std::shared_ptr<const Shape>;

// The slope of a cost in one Gaussian: `mean` in its mean, and in A that of
// Σᵢ vectorsᵢ · A noiseᵢ − entropy_weight · log_scale.
struct Slope {
  Vector mean;
  MatrixView vectors;
  MatrixView noise;
  double entropy_weight;
};

class Shape {
 public:
  virtual ~Shape() = default;

  const Vector& mean() const { return mean_; }
  Index dimension() const { return mean_.size(); }
  virtual Index noise_dimension() const = 0;
  virtual bool is_dense() const = 0;
  // ½ log |Σ|
  virtual double log_scale() const = 0;
  virtual Vector sds() const = 0;
  virtual Gaussian gaussian() const = 0;

  // For each row: A z, Aᵀ v and Σ⁻¹ v.
  virtual Matrix spread(const MatrixView& noise) const = 0;
  virtual Matrix gather(const MatrixView& vectors) const = 0;
  virtual Matrix solve(const MatrixView& vectors) const = 0;

  // With a new mean, and A multiplied by `factor`.
  virtual ShapePtr placed(Vector mean, double factor) const = 0;

  virtual Index step_size() const = 0;
  // Null if the result overflows or collapses.
  virtual ShapePtr moved(const VectorView& step) const = 0;
  // The gradient in `step` of a cost that has `slope` at `result`, which is moved(step).
  virtual Vector step_gradient(const VectorView& step, const Shape& result,
                               const Slope& slope) const = 0;

 protected:
  explicit Shape(Vector mean) : mean_(std::move(mean)) {}

  // The KL of a change t in a log scale is t², twice that of the other coordinates.
  static constexpr double log_scale_unit = 0.7071067811865476;

 private:
  Vector mean_;
};

// Whether draws with these scales keep a few digits beside the mean, and their squares are finite.
// A narrower Gaussian is credited with the density at its mean, and so with a false ELBO.
inline bool is_resolved(const VectorView& mean, const VectorView& scales) {
  return (scales.array() > (1e-13 * mean.array().abs()).max(1e-100) && scales.array() < 1e100)
      .all();
}

// A is lower triangular.
ShapePtr dense_shape(Vector mean, Matrix lower);

// A = [diag(scales), loadings], where `loadings` may have no columns. If `tied`, the scales move as
// one. A `guide` whitens the steps of the mean, for a posterior that is more correlated than A.
ShapePtr factor_shape(Vector mean, Vector scales, Matrix loadings, bool tied = false,
                      ShapePtr guide = nullptr);

inline ShapePtr diagonal_shape(const Vector& mean, Vector scales) {
  return factor_shape(mean, std::move(scales), Matrix(mean.size(), 0));
}

inline ShapePtr standard_shape(Index dimension) {
  return diagonal_shape(Vector::Zero(dimension), Vector::Ones(dimension));
}

}  // namespace divfit::reverse_kl
