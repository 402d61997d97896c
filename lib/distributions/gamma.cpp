#include "divfit/distributions/gamma.hpp"

#include <boost/math/special_functions/gamma.hpp>

#include "divfit/distributions/log_densities.hpp"
#include "lib/core/boost_policy.hpp"
#include "lib/core/checks.hpp"
#include "lib/distributions/argument_checks.hpp"
#include "lib/distributions/edge_points.hpp"
#include "lib/kernels/elementwise.hpp"

namespace divfit {

Gamma::Gamma(double shape, double rate) : shape_(shape), rate_(rate) {
  require_shape("Gamma: shape", shape);
  require_positive("Gamma: rate", rate);
}

std::string Gamma::describe() const { return fmt::format("gamma({:.6g}, {:.6g})", shape_, rate_); }

Estimate Gamma::entropy() const {
  return {shape_ - std::log(rate_) + log_gamma(shape_) + (1 - shape_) * digamma(shape_), 0,
          "closed form"};
}

void Gamma::write_log_densities(const MatrixView& points, VectorOut out) const {
  const auto scaled = rate_ * points.col(0).array();
  out = scaled;
  kernels::log(out.data(), out.size(), out.data());
  out = log_density_within(1 / rate_) + (shape_ - 1) * out.array() - (scaled - 1);
  redo_edge_points(*this, points, out);
}

Matrix Gamma::draw(Index count, Random& random) const {
  return Matrix::NullaryExpr(count, 1, [&] { return random.gamma(shape_) / rate_; });
}

double Gamma::log_density_within(double x) const {
  return rate_ * x == infinity ? -infinity : gamma_log_density(x, shape_, rate_);
}

double Gamma::cdf_within(double x) const {
  return rate_ * x == infinity ? 1 : boost::math::gamma_p(shape_, rate_ * x, BoostPolicy{});
}

double Gamma::quantile_within(double probability) const {
  return boost::math::gamma_p_inv(shape_, probability, BoostPolicy{}) / rate_;
}

}  // namespace divfit
