#include "solvers/families/members.hpp"

#include <cmath>

#include "divfit/distributions/samples.hpp"
#include "lib/numerics/linear_algebra.hpp"

namespace divfit {

std::string spell_family(const std::string& name,
                         const std::vector<std::pair<std::string, std::string>>& settings) {
  std::string text;
  for (const auto& [key, value] : settings) {
    if (!value.empty()) text += fmt::format("{}{}={}", text.empty() ? "" : ",", key, value);
  }
  return text.empty() ? name : fmt::format("{}({})", name, text);
}

double least_sd(double centre, double sd) {
  if (sd > 0) return relative_sd_floor * sd;
  return relative_sd_floor * (centre != 0 ? std::abs(centre) : 1);
}

Vector least_sds(const Vector& centre, const Vector& variances) {
  return centre.binaryExpr(variances, [](double middle, double variance) {
    return least_sd(middle, variance < infinity ? std::sqrt(variance) : 0);
  });
}

Spread spread_of(const Distribution& like) {
  Spread spread{like.mean(), like.variances().cwiseSqrt()};
  if (!spread.sds.allFinite()) {
    if (like.dimension() > 1 || like.kind() != Kind::continuous) {
      reject("the variance of {} overflows; rescale it to below 1e150", like.describe());
    }
    constexpr double normal_quartile_range = 1.349;
    spread.centre[0] = like.quantile(0.5);
    spread.sds[0] = (like.quantile(0.75) - like.quantile(0.25)) / normal_quartile_range;
  }
  for (Index j = 0; j < like.dimension(); ++j) {
    if (spread.sds[j] == 0) spread.sds[j] = least_sd(spread.centre[j], 0);
  }
  return spread;
}

FlooredFactor floored_cholesky(const Matrix& covariance, const Vector& floor) {
  auto lower = cholesky(covariance);
  if (lower && (lower->diagonal().array() >= floor.array()).all())
    return {std::move(*lower), false};
  // Rounding in a singular covariance can outweigh the floor, which then has to grow.
  for (double growth = 1; growth < 1e20; growth *= 10) {
    Matrix raised = covariance;
    raised.diagonal() += growth * floor.cwiseAbs2();
    lower = cholesky(raised);
    if (lower) return {std::move(*lower), true};
  }
  reject("a covariance has entries from {} to {}, which is out of range; rescale the data",
         covariance.diagonal().minCoeff(), covariance.diagonal().maxCoeff());
}

}  // namespace divfit
