#include "divfit/families/binomial_family.hpp"

#include <algorithm>
#include <cmath>

#include "divfit/core/limits.hpp"
#include "divfit/distributions/binomial.hpp"
#include "divfit/distributions/poisson.hpp"
#include "solvers/families/members.hpp"

namespace divfit {
namespace {

// With p below this, n can grow no further without the binomial becoming a Poisson in all but name.
constexpr double least_searched_p = 1e-5;

double most_trials(double mean) {
  return std::min<double>(limits::count, std::ceil(std::max(mean, 0.1) / least_searched_p));
}

}  // namespace

BinomialFamily::BinomialFamily(const BinomialOptions& options)
    : ParametricFamily("binomial", Kind::discrete,
                       {{"n", Domain::integer, options.n}, {"p", Domain::probability, options.p}}) {
}

AnyDistribution BinomialFamily::member(const Vector& values) const {
  return Binomial(std::llround(values[0]), values[1]);
}

Vector BinomialFamily::values_of(const Distribution& member) const {
  const auto& binomial = member_as<Binomial>(member);
  return Vector{{static_cast<double>(binomial.n()), binomial.p()}};
}

Vector BinomialFamily::guess(const Distribution& like) const {
  const double mean = std::max(0.0, like.mean()[0]);
  const double largest = like.bounds().upper[0];
  double n = held(0).value_or(0);
  if (!held(0)) {
    const double p =
        held(1).value_or(mean > 0 ? std::max(1 - like.variances()[0] / mean, 0.01) : 1);
    n = std::max(p > 0 ? std::round(mean / p) : 0, largest < infinity ? largest : 0);
    n = std::clamp<double>(n, 1, limits::count);
  }
  // A target that is not all at one end must not start there, where p cannot move.
  const double most = like.bounds().lower[0] >= n ? 1 : 1 - 0.01 / (n + 1);
  const double p = n > 0 ? mean / n : 0;
  return Vector{{n, p < 1 ? p : most}};
}

Matrix BinomialFamily::scores(const Vector& values, const VectorView& x) const {
  const double n = values[0];
  const double p = values[1];
  Matrix result = Matrix::Zero(x.size(), 2);
  result.col(1) = (x.array() - n * p) / (p * (1 - p));
  return result;
}

std::vector<Knot> BinomialFamily::knots(const Distribution& member) const {
  if (held(0)) return {};
  const auto n = static_cast<double>(member_as<Binomial>(member).n());
  const double most = held(1) ? limits::count : std::max(n, most_trials(member.mean()[0]));
  return {{.value = n, .is_integer = true, .maximum = most}};
}

AnyDistribution BinomialFamily::with_knot(const Distribution& member, Index /*knot*/,
                                          double value) const {
  // Keeping the mean leaves little for p to do.
  const double p = member.mean()[0] / value;
  return Binomial(std::llround(value), held(1).value_or(p < 1 ? p : 1 - 0.01 / (value + 1)));
}

std::optional<Limit> BinomialFamily::limit(const Distribution& member) const {
  if (held(0) || held(1) || member.mean()[0] == 0 || values_of(member)[1] > 0.1)
    return std::nullopt;
  const Poisson poisson(member.mean()[0]);
  return Limit{poisson, "no finite n is best: the limit as n grows is " + poisson.describe() +
                            ", so fit a Poisson instead"};
}

}  // namespace divfit
