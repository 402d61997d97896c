#include "divfit/families/beta_family.hpp"

#include <algorithm>
#include <cmath>

#include "divfit/distributions/beta.hpp"
#include "divfit/distributions/log_densities.hpp"
#include "lib/kernels/elementwise.hpp"
#include "solvers/families/members.hpp"

namespace divfit {

BetaFamily::BetaFamily(const BetaOptions& options)
    : ParametricFamily(
          "beta", Kind::continuous,
          {{"alpha", Domain::positive, options.alpha}, {"beta", Domain::positive, options.beta}}) {}

AnyDistribution BetaFamily::member(const Vector& values) const {
  return Beta(values[0], values[1]);
}

Vector BetaFamily::values_of(const Distribution& member) const {
  const auto& beta = member_as<Beta>(member);
  return Vector{{beta.alpha(), beta.beta()}};
}

Vector BetaFamily::guess(const Distribution& like) const {
  const Spread spread = spread_of(like);
  const double centre = spread.centre[0];
  const double mean = centre > 0 && centre < 1 ? centre : std::clamp(centre, 0.05, 0.95);
  const double total = std::min(mean * (1 - mean) / std::pow(spread.sds[0], 2) - 1, 1e9);
  // No beta is as wide as the target. The widest have their mass where doubles cannot follow it.
  const bool is_inside = like.bounds().lower[0] >= 0 && like.bounds().upper[0] <= 1;
  if (total < (is_inside ? 1e-3 : 1)) return Vector{{0.5 + mean, 1.5 - mean}};
  return Vector{{mean * total, (1 - mean) * total}};
}

Matrix BetaFamily::scores(const Vector& values, const VectorView& x) const {
  Matrix result(x.size(), 2);
  result << x, 1 - x.array();
  kernels::log(result.data(), result.size(), result.data());
  for (Index j = 0; j < 2; ++j) result.col(j).array() += digamma(values.sum()) - digamma(values[j]);
  return result;
}

}  // namespace divfit
