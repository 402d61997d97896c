#include "solvers/fit/collapse.hpp"

#include "divfit/distributions/gaussian.hpp"
#include "divfit/distributions/mixture.hpp"
#include "divfit/distributions/student_t.hpp"
#include "lib/distributions/describe.hpp"
#include "solvers/families/members.hpp"

namespace divfit {
namespace {

Vector spreads_of(const Distribution& part) {
  if (const auto* gaussian = dynamic_cast<const Gaussian*>(&part)) {
    return gaussian->form() == Gaussian::Form::low_rank ? gaussian->cholesky_factor().diagonal()
                                                        : gaussian->scales();
  }
  if (const auto* t = dynamic_cast<const StudentT*>(&part)) return Vector::Constant(1, t->scale());
  return part.variances().cwiseSqrt();
}

}  // namespace

SpreadFloor::SpreadFloor(const Distribution& target, Kind member_kind) {
  if (target.kind() == Kind::continuous || member_kind != Kind::continuous) return;
  const Vector variances = target.variances();
  floor_ = least_sds(target.mean(), variances);
  is_target_constant_ = variances.minCoeff() == 0;
  // The largest shape of a gamma or a beta leaves it wider than the floor.
  if (is_target_constant_) contact_ = 300;
}

double SpreadFloor::clearance(const Distribution& member) const {
  double least = infinity;
  if (floor_.size() == 0) return least;
  for (const auto [weight, part] : parts_of(member)) {
    least = std::min(least, spreads_of(*part).cwiseQuotient(floor_).minCoeff());
  }
  return least;
}

std::string SpreadFloor::reason() const {
  return fmt::format(
      "{}, so an SD is held at the floor of {}, which is {:g} of the data's {}",
      is_target_constant_
          ? "the data are constant along a coordinate"
          : "a component collapsed onto points that have no spread in some direction",
      describe_point(floor_), relative_sd_floor, is_target_constant_ ? "SD or size" : "own");
}

}  // namespace divfit
