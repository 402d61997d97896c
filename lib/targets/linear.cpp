#include "divfit/targets/linear.hpp"

#include <algorithm>

#include "lib/core/checks.hpp"
#include "lib/kernels/likelihood.hpp"
#include "lib/numerics/operands.hpp"

namespace divfit::autodiff {

void write_linear(const MatrixView& predictors, const Operand& coefficients, const Operand& offset,
                  double* values) {
  require_size("linear: coefficients", coefficients.size, predictors.cols());
  if (offset.scalar) {
    Eigen::Map<Vector>(values, predictors.rows()).setConstant(*offset.values);
  } else {
    require_size("linear: offset", offset.size, predictors.rows());
    std::copy_n(offset.values, offset.size, values);
  }
  kernels::add_columns(points_of(predictors), coefficients.values, values);
}

void pull_back_linear(const MatrixView& predictors, const double* partials,
                      const Operand& coefficients, const Operand& offset) {
  if (coefficients.partials != nullptr) {
    kernels::dot_columns(points_of(predictors), partials, coefficients.partials);
  }
  if (offset.partials == nullptr) return;
  if (offset.scalar) {
    *offset.partials = Eigen::Map<const Vector>(partials, predictors.rows()).sum();
  } else {
    std::copy_n(partials, offset.size, offset.partials);
  }
}

}  // namespace divfit::autodiff
