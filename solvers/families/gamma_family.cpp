#include "divfit/families/gamma_family.hpp"

#include <algorithm>
#include <cmath>

#include "divfit/distributions/gamma.hpp"
#include "divfit/distributions/log_densities.hpp"
#include "lib/kernels/elementwise.hpp"
#include "solvers/families/members.hpp"

namespace divfit {

GammaFamily::GammaFamily(const GammaOptions& options)
    : ParametricFamily(
          "gamma", Kind::continuous,
          {{"shape", Domain::positive, options.shape}, {"rate", Domain::positive, options.rate}}) {}

AnyDistribution GammaFamily::member(const Vector& values) const {
  return Gamma(values[0], values[1]);
}

Vector GammaFamily::values_of(const Distribution& member) const {
  const auto& gamma = member_as<Gamma>(member);
  return Vector{{gamma.shape(), gamma.rate()}};
}

Vector GammaFamily::guess(const Distribution& like) const {
  const Spread spread = spread_of(like);
  const double mean = spread.centre[0] > 0 ? spread.centre[0] : spread.sds[0];
  const double matched = held(1) ? mean * *held(1) : std::pow(mean / spread.sds[0], 2);
  const double shape = held(0).value_or(std::clamp(matched, 0.05, 1e9));
  return Vector{{shape, shape / mean}};
}

Matrix GammaFamily::scores(const Vector& values, const VectorView& x) const {
  const double shape = values[0];
  const double rate = values[1];
  Matrix result(x.size(), 2);
  result << rate * x, shape / rate - x.array();
  kernels::log(result.data(), x.size(), result.data());
  result.col(0).array() -= digamma(shape);
  return result;
}

}  // namespace divfit
