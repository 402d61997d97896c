// What the built-in families share: naming, and rough members from data that may have no spread.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "divfit/distributions/distribution.hpp"
#include "divfit/distributions/table.hpp"
#include "lib/core/checks.hpp"

namespace divfit {

template <class Concrete>
const Concrete& member_as(const Distribution& member) {
  if (const auto* concrete = dynamic_cast<const Concrete*>(&member)) return *concrete;
  reject("{} is not a member of this family", member.describe());
}

// "name(key=value,…)", leaving out settings with an empty value.
std::string spell_family(const std::string& name,
                         const std::vector<std::pair<std::string, std::string>>& settings);

// The floor under a fitted SD, as a share of the data's own.
inline constexpr double relative_sd_floor = 1e-6;

// That floor, for data with this centre and SD. Constant data have only their size to go by.
double least_sd(double centre, double sd);
Vector least_sds(const Vector& centre, const Vector& variances);

struct Spread {
  Vector centre;
  Vector sds;
};

// The mean and SDs, or their like from quartiles where moments do not exist. No SD is 0.
Spread spread_of(const Distribution& like);

struct FlooredFactor {
  Matrix lower;
  bool is_floored = false;
};

// The Cholesky factor, after adding floor² to the diagonal if a pivot would be below the floor.
FlooredFactor floored_cholesky(const Matrix& covariance, const Vector& floor);

}  // namespace divfit
