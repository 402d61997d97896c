// Wasserstein distances in one dimension, where the best plan matches equal quantiles.
#pragma once

#include "divfit/distributions/distribution.hpp"

namespace divfit {

// Ascending values with their masses, which sum to 1.
struct SortedAtoms {
  Vector values;
  Vector masses;  // empty if they are all equal

  double mass(Index i) const { return masses.size() > 0 ? masses[i] : 1.0 / values.size(); }
};

// `masses` may be empty.
SortedAtoms sort_atoms(Vector values, const VectorView& masses);

double line_wasserstein(const SortedAtoms& p, const SortedAtoms& q, double order);
Estimate line_wasserstein(const Distribution& p, const Distribution& q, double order);

}  // namespace divfit
