#include "divfit/families/gaussian_family.hpp"

#include <algorithm>
#include <cmath>

#include "divfit/core/limits.hpp"
#include "divfit/distributions/gaussian.hpp"
#include "lib/core/checks.hpp"
#include "lib/numerics/linear_algebra.hpp"
#include "solvers/families/gaussian_charts.hpp"
#include "solvers/families/members.hpp"

namespace divfit {
namespace {

Index rank_for(const GaussianOptions& options, Index dimension) {
  return std::min(dimension, options.rank.value_or(std::clamp<Index>(dimension / 4, 1, 10)));
}

// The leading principal axes of the correlations, with the rest of each variance on the diagonal.
Gaussian low_rank_near(const Gaussian& full, Index rank) {
  const Matrix unit = full.sds().cwiseInverse().asDiagonal() * full.cholesky_factor();
  const Spectrum spectrum = symmetric_spectrum(multiply_a_bt(unit, unit));
  const Index rest = full.dimension() - rank;
  const double noise = rest > 0 ? spectrum.values.head(rest).mean() : spectrum.values[0] / 2;
  const Vector lengths = (spectrum.values.tail(rank).array() - noise).max(0.01).sqrt();
  const Matrix factor = spectrum.vectors.rightCols(rank) * lengths.asDiagonal();
  const Vector scales = (1 - factor.rowwise().squaredNorm().array()).max(1e-4).sqrt();
  return Gaussian::low_rank(full.mean(), full.sds().cwiseProduct(scales),
                            full.sds().asDiagonal() * factor);
}

}  // namespace

GaussianFamily::GaussianFamily(GaussianOptions options) : options_(std::move(options)) {
  if (options_.rank) {
    require_count("gaussian: rank", *options_.rank, 1, limits::dense_dimension);
    if (options_.covariance == Covariance::automatic) options_.covariance = Covariance::low_rank;
    if (options_.covariance != Covariance::low_rank) {
      reject("gaussian: rank is {}, but only a low-rank covariance has one", *options_.rank);
    }
  }
  require_positive("gaussian: sd",
                   options_.sd.applied_to(Vector::Ones(options_.sd.listed()), "gaussian: sd"));
  if (options_.covariance == Covariance::low_rank && options_.sd.any()) {
    reject("gaussian: sd cannot be held with a low-rank covariance; use a diagonal or full one");
  }
  if (options_.covariance == Covariance::isotropic && options_.sd.listed() > 1) {
    reject("gaussian: sd has {} entries, but an isotropic covariance has one",
           options_.sd.listed());
  }
}

std::string GaussianFamily::name() const {
  constexpr const char* forms[] = {"", "isotropic", "diagonal", "low-rank", "full"};
  return spell_family("gaussian", {{"covariance", forms[static_cast<int>(options_.covariance)]},
                                   {"rank", options_.rank ? std::to_string(*options_.rank) : ""},
                                   {"mean", options_.mean.describe()},
                                   {"sd", options_.sd.describe()}});
}

AnyDistribution GaussianFamily::start(const Distribution& like) const {
  const Covariance form = covariance_form(options_, like.dimension());
  const Index rank = rank_for(options_, like.dimension());
  const auto* earlier = dynamic_cast<const Gaussian*>(&like);
  if (earlier && form == Covariance::low_rank && earlier->form() == Gaussian::Form::low_rank &&
      earlier->factor().cols() == rank) {
    return Gaussian::low_rank(options_.mean.applied_to(like.mean(), "gaussian: mean"),
                              earlier->scales(), earlier->factor());
  }

  const Spread spread = spread_of(like);
  const Vector mean = options_.mean.applied_to(spread.centre, "gaussian: mean");
  const Vector offset = spread.centre - mean;
  Vector sds = spread.sds.binaryExpr(offset, [](double a, double b) { return std::hypot(a, b); });
  if (form == Covariance::isotropic) sds.setConstant(sds.stableNorm() / std::sqrt(sds.size()));
  const Vector held_sds = options_.sd.applied_to(sds, "gaussian: sd");
  if (form == Covariance::isotropic || form == Covariance::diagonal)
    return Gaussian::diagonal(mean, held_sds);

  Matrix covariance = like.covariance() + multiply_a_bt(offset, offset);
  if (!covariance.allFinite()) covariance = sds.cwiseAbs2().asDiagonal();
  const Matrix lower =
      earlier && offset.isZero(0)
          ? earlier->cholesky_factor()
          : floored_cholesky(covariance, least_sds(spread.centre, like.variances())).lower;
  const Gaussian full =
      Gaussian::from_cholesky(mean, held_sds.cwiseQuotient(sds).asDiagonal() * lower);
  return form == Covariance::low_rank ? low_rank_near(full, rank) : full;
}

Chart GaussianFamily::chart(const Distribution& anchor) const {
  return gaussian_chart(member_as<Gaussian>(anchor), options_);
}

Index GaussianFamily::parameter_count(const Distribution& member) const {
  const Index dimension = member.dimension();
  const Index means = dimension - options_.mean.count(dimension);
  const Index sds = dimension - options_.sd.count(dimension);
  const Index correlations = dimension * (dimension - 1) / 2;
  const auto& gaussian = member_as<Gaussian>(member);
  const Index rank = gaussian.factor().cols();
  if (options_.covariance == Covariance::isotropic) return means + std::min<Index>(sds, 1);
  if (gaussian.form() == Gaussian::Form::full) return means + sds + correlations;
  return means + sds + std::min(correlations, dimension * rank - rank * (rank - 1) / 2);
}

std::optional<AnyDistribution> GaussianFamily::closed_form(const Distribution& target) const {
  const Covariance form = covariance_form(options_, target.dimension());
  // With correlations, a held entry also moves the best values of the others.
  const Index held_means = options_.mean.count(target.dimension());
  const bool is_coupled = options_.sd.any() || (held_means > 0 && held_means < target.dimension());
  if (form == Covariance::low_rank || (form == Covariance::full && is_coupled)) return std::nullopt;
  return start(target);
}

}  // namespace divfit
