#include "lib/transport/bands.hpp"

#include <cmath>
#include <numbers>
#include <utility>

#include "divfit/distributions/gaussian.hpp"
#include "divfit/distributions/log_densities.hpp"

namespace divfit {

Vector band_levels(Index count) {
  return (1 - Vector::LinSpaced(count + 1, 0, std::numbers::pi).array().cos()) / 2;
}

Vector band_means(const SortedAtoms& atoms, const Vector& levels) {
  const Index count = atoms.values.size();
  Vector means = Vector::Zero(levels.size() - 1);
  Index atom = 0;
  double atom_end = atoms.mass(0);
  for (Index band = 0; band < means.size(); ++band) {
    double from = levels[band];
    for (; atom_end < levels[band + 1] && atom + 1 < count; atom_end += atoms.mass(++atom)) {
      means[band] += (atom_end - std::exchange(from, atom_end)) * atoms.values[atom];
    }
    means[band] += (levels[band + 1] - from) * atoms.values[atom];
    means[band] /= levels[band + 1] - levels[band];
  }
  return means;
}

SortedAtoms normal_bands(Index count) {
  const Vector levels = band_levels(count);
  const Vector heights = standard_normal_quantiles(levels).unaryExpr(
      [](double z) { return std::exp(-0.5 * (z * z + log_two_pi)); });
  const Vector masses = levels.tail(count) - levels.head(count);
  return {(heights.head(count) - heights.tail(count)).cwiseQuotient(masses), masses};
}

}  // namespace divfit
