#include "divfit/families/student_t_family.hpp"

#include <algorithm>
#include <cmath>

#include "divfit/distributions/gaussian.hpp"
#include "divfit/distributions/log_densities.hpp"
#include "divfit/distributions/student_t.hpp"
#include "lib/kernels/elementwise.hpp"
#include "solvers/families/members.hpp"

namespace divfit {

StudentTFamily::StudentTFamily(const StudentTOptions& options)
    : ParametricFamily("student-t", Kind::continuous,
                       {{"degrees", Domain::positive, options.degrees},
                        {"location", Domain::real, options.location},
                        {"scale", Domain::positive, options.scale}}) {}

AnyDistribution StudentTFamily::member(const Vector& values) const {
  // The log density's rounding error grows with the degrees, and soon hides any further gain.
  constexpr double most_searched_degrees = 1e6;
  return StudentT(held(0).value_or(std::min(values[0], most_searched_degrees)), values[1],
                  values[2]);
}

Vector StudentTFamily::values_of(const Distribution& member) const {
  const auto& t = member_as<StudentT>(member);
  return Vector{{t.degrees(), t.location(), t.scale()}};
}

Vector StudentTFamily::guess(const Distribution& like) const {
  if (dynamic_cast<const StudentT*>(&like)) return values_of(like);
  // Quartiles, since the tails may be too heavy for moments.
  const double half_range = (like.quantile(0.75) - like.quantile(0.25)) / 2;
  return Vector{
      {5, like.quantile(0.5), half_range > 0 ? half_range / 0.73 : spread_of(like).sds[0]}};
}

Matrix StudentTFamily::scores(const Vector& values, const VectorView& x) const {
  const double degrees = values[0];
  const double scale = values[2];
  Matrix result(x.size(), 3);
  auto by_degrees = result.col(0).array();
  auto by_location = result.col(1).array();
  auto by_scale = result.col(2).array();
  const auto z = (x.array() - values[1]) / scale;
  by_degrees = 1 + z.square() / degrees;
  by_location = z * ((degrees + 1) / degrees / scale) / by_degrees;
  by_scale = by_location * z - 1 / scale;
  kernels::log(result.data(), x.size(), result.data());
  by_degrees = 0.5 * (digamma(0.5 * (degrees + 1)) - digamma(0.5 * degrees) - by_degrees +
                      by_scale * (scale / degrees));
  return result;
}

std::optional<Limit> StudentTFamily::limit(const Distribution& member) const {
  const auto& t = member_as<StudentT>(member);
  if (held(0) || t.degrees() < 100) return std::nullopt;
  const Gaussian gaussian(t.location(), held(2).value_or(std::sqrt(t.variance())));
  return Limit{gaussian, "no finite number of degrees is best: the limit as they grow is " +
                             gaussian.describe() + ", so fit a Gaussian instead"};
}

}  // namespace divfit
