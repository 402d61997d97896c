// Targets and shorthands shared by the suites on distributions, families and fits.
#pragma once

#include "divfit/distributions/gaussian.hpp"
#include "divfit/distributions/mixture.hpp"
#include "divfit/distributions/table.hpp"

namespace divfit::testing_data {

inline Table five_cards() { return Table::from_counts({1, 2, 3, 2, 1}); }

// Boys in 6,115 Saxon families of twelve (Geissler, 1889).
inline Table saxony() {
  return Table::from_counts({3, 24, 104, 286, 670, 1033, 1343, 1112, 829, 478, 181, 45, 7});
}

// 0.6 N(−3, 1) + 0.4 N(3, 0.7²), moved to `origin` and stretched by `unit`.
inline Mixture two_modes(double origin = 0, double unit = 1) {
  return {{0.6, 0.4}, {Gaussian(origin - 3 * unit, unit), Gaussian(origin + 3 * unit, 0.7 * unit)}};
}

inline Gaussian correlated_pair(double correlation = 0.9) {
  return Gaussian::full(Vector::Zero(2), Matrix{{1, correlation}, {correlation, 1}});
}

inline Gaussian correlated_triple(double shift = 0) {
  return Gaussian::full(Vector{{1 + shift, -2, shift}},
                        Matrix{{2, 0.6, -0.4}, {0.6, 1, 0.3}, {-0.4, 0.3, 1.5}});
}

}  // namespace divfit::testing_data
