#include "divfit/distributions/uniform.hpp"

#include <algorithm>
#include <cmath>

#include "divfit/core/limits.hpp"
#include "lib/core/checks.hpp"
#include "lib/distributions/argument_checks.hpp"
#include "lib/distributions/describe.hpp"

namespace divfit {

Uniform::Uniform(double lower, double upper)
    : Uniform(Bounds{Vector::Constant(1, lower), Vector::Constant(1, upper)}) {}

Uniform Uniform::box(Vector lower, Vector upper) {
  return Uniform(Bounds{std::move(lower), std::move(upper)});
}

Uniform::Uniform(Bounds box) : box_(std::move(box)) {
  require_count("Uniform: the dimension", dimension(), 1, limits::dimension);
  require_size("Uniform: upper", upper().size(), dimension());
  require_finite("Uniform: lower", lower());
  require_finite("Uniform: upper", upper());
  const Vector widths = upper() - lower();
  require_positive("Uniform: (upper − lower)", widths);
  for (const double width : widths) log_volume_ += std::log(width);
}

std::string Uniform::describe() const {
  return fmt::format("uniform({}, {})", describe_point(lower()), describe_point(upper()));
}

void Uniform::write_log_densities(const MatrixView& points, VectorOut out) const {
  out.setConstant(-log_volume_);
  for (Index j = 0; j < dimension(); ++j) {
    const auto x = points.col(j).array();
    out = (x >= lower()[j] && x <= upper()[j]).select(out, -infinity);
  }
}

double Uniform::cdf(double x) const {
  check_cdf_argument(*this, x);
  return std::clamp((x - lower()[0]) / (upper()[0] - lower()[0]), 0.0, 1.0);
}

double Uniform::quantile(double probability) const {
  check_quantile_argument(*this, probability);
  return std::lerp(lower()[0], upper()[0], probability);
}

Matrix Uniform::from_unit_cube(const MatrixView& uniforms) const {
  Matrix points(uniforms.rows(), dimension());
  for (Index j = 0; j < dimension(); ++j) {
    points.col(j) =
        (lower()[j] + (upper()[j] - lower()[j]) * uniforms.col(j).array()).min(upper()[j]);
  }
  return points;
}

std::vector<double> Uniform::landmarks(Index coordinate) const {
  return {lower()[coordinate], upper()[coordinate]};
}

}  // namespace divfit
