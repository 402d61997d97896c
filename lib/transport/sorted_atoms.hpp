// Atoms on the line in ascending order, and the Wasserstein distance between two such sets.
#pragma once

#include <cmath>

#include "divfit/core/arrays.hpp"

namespace divfit {

// std::pow is slow at the usual orders.
inline double raised(double distance, double order) {
  return order == 1 ? distance : order == 2 ? distance * distance : std::pow(distance, order);
}

// Ascending values with their masses, which sum to 1.
struct SortedAtoms {
  Vector values;
  Vector masses;  // empty if they are all equal

  double mass(Index i) const { return masses.size() > 0 ? masses[i] : 1.0 / values.size(); }
};

// `masses` may be empty.
SortedAtoms sort_atoms(Vector values, const VectorView& masses);

double line_wasserstein(const SortedAtoms& p, const SortedAtoms& q, double order);

}  // namespace divfit
