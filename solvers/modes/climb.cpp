#include "solvers/modes/climb.hpp"

#include <algorithm>
#include <cmath>

#include "solvers/modes/curvature.hpp"

namespace divfit {
namespace {

// A peak is reached when a Newton step would move less than this many standard deviations.
constexpr double level_slope = 0.1;

bool is_level(const Whitening& shape, const Site& site, double slope) {
  return shape.whiten_gradient(site.gradient).norm() < slope;
}

}  // namespace

Summit climb(Terrain& terrain, const Site& start, const Whitening& units, Random& random) {
  // A round costs about as much in steps as in curvature.
  const int iterations = static_cast<int>(std::clamp<Index>(terrain.dimension(), 10, 40));
  // In many dimensions a mode is far from the mass, and is not worth a long climb.
  const int most_rounds = units.is_dense() ? 40 : 4;
  Site site = start;
  Mode here{units, site.log_density, false};
  here.shape.centre = site.point;
  Mode heaviest = here;
  int rounds_losing_mass = 0;
  int rounds_stuck = 0;

  for (int round = 0; round < most_rounds && !terrain.exhausted(); ++round) {
    const Curvature curvature = measure_curvature(terrain, site, here.shape, random);
    const double previous_mass = here.log_mass();
    here = {curvature.shape, site.log_density, false};
    if (round == 0 || here.log_mass() > heaviest.log_mass()) heaviest = here;

    const bool level = is_level(here.shape, site, level_slope);
    if (level || rounds_stuck > 0) {
      if (has_endless_ray(terrain, site.log_density, here.shape, site.point - start.point)) {
        return {heaviest, true};
      }
      // Stuck on a slope, it is at a kink or a wall, or has run down a funnel to rounding error.
      if (!level && here.log_mass() < heaviest.log_mass() - 20) break;
      if ((level && curvature.is_settled) || rounds_stuck > 1) {
        calibrate_axes(terrain, site.log_density, here.shape);
        here.is_peak = true;
        return {here};
      }
    }
    // In a funnel the density rises without end while the mass around the point dwindles.
    const bool is_losing = here.log_mass() < std::min(previous_mass, heaviest.log_mass() - 5);
    rounds_losing_mass = is_losing ? rounds_losing_mass + 1 : 0;
    if (rounds_losing_mass == (units.is_dense() ? 3 : 1)) break;

    const double before = site.log_density;
    site = terrain.ascend(site, here.shape,
                          {.iterations = iterations,
                           .reach = std::max(1.0, std::sqrt(std::abs(before - start.log_density))),
                           .tolerance = 1e-4,
                           .is_done = [&](const Site& reached) {
                             return is_level(here.shape, reached, 1e-2 * level_slope);
                           }});
    rounds_stuck = site.log_density - before < 1e-3 ? rounds_stuck + 1 : 0;
  }

  if (terrain.exhausted()) {
    here.shape.centre = site.point;
    here.log_density = site.log_density;
    return {here};
  }
  return {heaviest,
          has_endless_ray(terrain, heaviest.log_density, heaviest.shape, site.point - start.point)};
}

}  // namespace divfit
