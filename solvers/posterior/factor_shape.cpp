// A Gaussian with covariance S² + W Wᵀ, for a diagonal S and a few columns W, in memory linear in
// the dimension. A step holds whitened changes of the mean and of each column, then of log S.
#include <cmath>
#include <optional>

#include "lib/numerics/linear_algebra.hpp"
#include "solvers/posterior/shape.hpp"

namespace divfit::reverse_kl {
namespace {

class FactorShape final : public Shape {
 public:
  FactorShape(Vector mean, Vector scales, Matrix loadings, bool tied, ShapePtr guide)
      : Shape(std::move(mean)),
        scales_(std::move(scales)),
        loadings_(std::move(loadings)),
        tied_(tied),
        guide_(std::move(guide)),
        log_scale_(scales_.array().log().sum()),
        correction_(dimension(), 0) {
    if (rank() == 0) return;
    const Matrix relative = scales_.cwiseInverse().asDiagonal() * loadings_;
    Matrix core = multiply_at_b(relative, relative);
    core.diagonal().array() += 1;
    const std::optional<Matrix> root = cholesky(core);
    log_scale_ += root ? root->diagonal().array().log().sum() : infinity;
    if (root) correction_ = multiply_a_bt(relative, invert_lower(*root));
  }

  Index noise_dimension() const override { return dimension() + rank(); }
  bool is_dense() const override { return false; }
  double log_scale() const override { return log_scale_; }
  Vector sds() const override {
    return (scales_.cwiseAbs2() + loadings_.rowwise().squaredNorm()).cwiseSqrt();
  }
  Gaussian gaussian() const override { return Gaussian::low_rank(mean(), scales_, loadings_); }

  Matrix spread(const MatrixView& noise) const override {
    Matrix offsets = noise.leftCols(dimension()) * scales_.asDiagonal();
    if (rank() > 0) offsets += multiply_a_bt(noise.rightCols(rank()), loadings_);
    return offsets;
  }

  Matrix gather(const MatrixView& vectors) const override {
    Matrix noise(vectors.rows(), noise_dimension());
    noise.leftCols(dimension()) = vectors * scales_.asDiagonal();
    if (rank() > 0) noise.rightCols(rank()) = multiply(vectors, loadings_);
    return noise;
  }

  Matrix solve(const MatrixView& vectors) const override {
    const Vector inverse = scales_.cwiseInverse();
    Matrix scaled = vectors * inverse.asDiagonal();
    if (rank() > 0) scaled -= multiply_a_bt(multiply(scaled, correction_), correction_);
    return scaled * inverse.asDiagonal();
  }

  ShapePtr placed(Vector mean, double factor) const override {
    return factor_shape(std::move(mean), factor * scales_, factor * loadings_, tied_, guide_);
  }

  Index step_size() const override { return shift_size() + (tied_ ? 1 : dimension()); }

  ShapePtr moved(const VectorView& step) const override {
    const Matrix shifts = whitener().spread(
        Eigen::Map<const Matrix>(step.data(), 1 + rank(), whitener().noise_dimension()));
    Vector scales = scales_;
    if (tied_) {
      scales *= std::exp(tied_unit() * step[shift_size()]);
    } else {
      scales.array() *= (log_scale_unit * step.tail(dimension()).array()).exp();
    }
    Vector centre = mean() + shifts.row(0).transpose();
    if (!shifts.allFinite() || !is_resolved(centre, scales)) return nullptr;
    const ShapePtr result =
        factor_shape(std::move(centre), std::move(scales),
                     loadings_ + shifts.bottomRows(rank()).transpose(), tied_, guide_);
    return std::isfinite(result->log_scale()) ? result : nullptr;
  }

  Vector step_gradient(const VectorView& /*step*/, const Shape& result,
                       const Slope& slope) const override {
    const auto& end = static_cast<const FactorShape&>(result);
    Matrix in_shifts(1 + rank(), dimension());
    in_shifts.row(0) = slope.mean;
    if (rank() > 0) {
      in_shifts.bottomRows(rank()) = multiply_at_b(slope.noise.rightCols(rank()), slope.vectors) -
                                     slope.entropy_weight * end.solve(end.loadings_.transpose());
    }
    const Vector in_scales =
        slope.vectors.cwiseProduct(slope.noise.leftCols(dimension())).colwise().sum();
    const Vector in_log_scales =
        in_scales.array() * end.scales_.array() -
        slope.entropy_weight * (1 - end.correction_.rowwise().squaredNorm().array());

    Vector gradient(step_size());
    gradient.head(shift_size()) = whitener().gather(in_shifts).reshaped();
    if (tied_) {
      gradient[shift_size()] = tied_unit() * in_log_scales.sum();
    } else {
      gradient.tail(dimension()) = log_scale_unit * in_log_scales;
    }
    return gradient;
  }

 private:
  Index rank() const { return loadings_.cols(); }
  const Shape& whitener() const { return guide_ ? *guide_ : *this; }
  Index shift_size() const { return (1 + rank()) * whitener().noise_dimension(); }
  double tied_unit() const { return log_scale_unit / std::sqrt(dimension()); }

  Vector scales_;
  Matrix loadings_;
  bool tied_;
  ShapePtr guide_;
  double log_scale_;
  // The C of Woodbury's identity, Σ⁻¹ = S⁻¹ (I − C Cᵀ) S⁻¹.
  Matrix correction_;
};

}  // namespace

ShapePtr factor_shape(Vector mean, Vector scales, Matrix loadings, bool tied, ShapePtr guide) {
  return std::make_shared<const FactorShape>(std::move(mean), std::move(scales),
                                             std::move(loadings), tied, std::move(guide));
}

}  // namespace divfit::reverse_kl
