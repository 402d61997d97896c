#include "divfit/distributions/student_t.hpp"

#include <boost/math/distributions/students_t.hpp>

#include "divfit/distributions/log_densities.hpp"
#include "lib/core/boost_policy.hpp"
#include "lib/core/checks.hpp"
#include "lib/distributions/argument_checks.hpp"
#include "lib/distributions/edge_points.hpp"
#include "lib/kernels/elementwise.hpp"

namespace divfit {
namespace {
using StandardT = boost::math::students_t_distribution<double, BoostPolicy>;
constexpr double undefined_moment = std::numeric_limits<double>::quiet_NaN();
}  // namespace

StudentT::StudentT(double degrees, double location, double scale)
    : degrees_(degrees), location_(location), scale_(scale) {
  require_shape("StudentT: degrees", degrees);
  require_finite("StudentT: location", location);
  require_positive("StudentT: scale", scale);
}

std::string StudentT::describe() const {
  return fmt::format("student-t({:.6g}, {:.6g}, {:.6g})", degrees_, location_, scale_);
}

double StudentT::expectation() const { return degrees_ > 1 ? location_ : undefined_moment; }

double StudentT::variance() const {
  if (degrees_ <= 1) return undefined_moment;
  return degrees_ > 2 ? scale_ * scale_ * degrees_ / (degrees_ - 2) : infinity;
}

Estimate StudentT::entropy() const {
  const double half = 0.5 * (degrees_ + 1);
  return {half * (digamma(half) - digamma(0.5 * degrees_)) - log_density_within(location_), 0,
          "closed form"};
}

void StudentT::write_log_densities(const MatrixView& points, VectorOut out) const {
  out = 1 + ((points.col(0).array() - location_) / scale_).square() / degrees_;
  kernels::log(out.data(), out.size(), out.data());
  out = log_density_within(location_) - 0.5 * (degrees_ + 1) * out.array();
  redo_edge_points(*this, points, out);
}

Matrix StudentT::draw(Index count, Random& random) const {
  return Matrix::NullaryExpr(count, 1, [&] {
    const double normal = random.normal();
    return location_ + scale_ * normal / std::sqrt(2 * random.gamma(0.5 * degrees_) / degrees_);
  });
}

double StudentT::log_density_within(double x) const {
  return student_t_log_density(x, degrees_, location_, scale_);
}

double StudentT::cdf_within(double x) const {
  return boost::math::cdf(StandardT(degrees_), (x - location_) / scale_);
}

double StudentT::quantile_within(double probability) const {
  return location_ + scale_ * boost::math::quantile(StandardT(degrees_), probability);
}

}  // namespace divfit
