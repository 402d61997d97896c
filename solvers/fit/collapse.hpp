// A density fitted to separate points can shrink onto some of them without limit. A floor, set
// relative to the data, stops that, and the fit reports when it rests there.
#pragma once

#include <optional>
#include <string>

#include "divfit/distributions/distribution.hpp"

namespace divfit {

class SpreadFloor {
 public:
  // There is no floor unless the target is made of points and the members are continuous.
  SpreadFloor(const Distribution& target, Kind member_kind);

  // The least spread of any component, as a multiple of the floor.
  double clearance(const Distribution& member) const;
  bool holds(const Distribution& member) const { return clearance(member) < contact_; }
  std::string reason() const;

 private:
  Vector floor_;
  // The clearance below which a member counts as resting on the floor.
  double contact_ = 3;
  bool is_target_constant_ = false;
};

}  // namespace divfit
