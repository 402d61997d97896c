#include "divfit/distributions/beta.hpp"

#include <boost/math/special_functions/beta.hpp>

#include "divfit/distributions/log_densities.hpp"
#include "lib/core/boost_policy.hpp"
#include "lib/core/checks.hpp"
#include "lib/distributions/argument_checks.hpp"
#include "lib/distributions/edge_points.hpp"
#include "lib/kernels/elementwise.hpp"

namespace divfit {

Beta::Beta(double alpha, double beta) : alpha_(alpha), beta_(beta) {
  require_shape("Beta: alpha", alpha);
  require_shape("Beta: beta", beta);
}

std::string Beta::describe() const { return fmt::format("beta({:.6g}, {:.6g})", alpha_, beta_); }

double Beta::variance() const {
  const double total = alpha_ + beta_;
  return alpha_ / total * (beta_ / total) / (total + 1);
}

Estimate Beta::entropy() const {
  const double total = alpha_ + beta_;
  return {log_gamma(alpha_) + log_gamma(beta_) - log_gamma(total) - (alpha_ - 1) * digamma(alpha_) -
              (beta_ - 1) * digamma(beta_) + (total - 2) * digamma(total),
          0, "closed form"};
}

void Beta::write_log_densities(const MatrixView& points, VectorOut out) const {
  Matrix logs(points.rows(), 2);
  logs << 2 * points, 2 - 2 * points.array();
  kernels::log(logs.data(), logs.size(), logs.data());
  out = log_density_within(0.5) + (alpha_ - 1) * logs.col(0).array() +
        (beta_ - 1) * logs.col(1).array();
  redo_edge_points(*this, points, out);
}

Matrix Beta::draw(Index count, Random& random) const {
  // Gamma draws of a small shape underflow, so their ratio is formed from logarithms.
  const auto log_gamma_draw = [&](double shape) {
    const double boosted = std::log(random.gamma(shape + 1));
    return boosted + std::log(random.uniform()) / shape;
  };
  return Matrix::NullaryExpr(count, 1, [&] {
    const double first = log_gamma_draw(alpha_);
    return 1 / (1 + std::exp(log_gamma_draw(beta_) - first));
  });
}

double Beta::log_density_within(double x) const { return beta_log_density(x, alpha_, beta_); }

double Beta::cdf_within(double x) const {
  return boost::math::ibeta(alpha_, beta_, x, BoostPolicy{});
}

}  // namespace divfit
