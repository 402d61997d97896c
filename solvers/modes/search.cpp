#include "solvers/modes/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "solvers/modes/climb.hpp"

namespace divfit {
namespace {

constexpr int first_start_attempts = 120;
constexpr std::size_t most_modes = 32;

// Starts near the origin, then alternately closer and further. Every third has all its coordinates
// on one side, to get behind a wall such as x > 0.
Vector first_start(int attempt, Index dimension, Random& random) {
  if (attempt == 1) return Vector::Zero(dimension);
  const double radius = 0.5 * std::pow(10.0, attempt / (attempt % 2 == 0 ? 16.0 : -32.0));
  const Vector uniforms = random.uniforms(dimension, 1);
  if (attempt % 3 == 2) return (attempt % 12 < 6 ? 2 : -2) * radius * uniforms;
  return radius * (2 * uniforms.array() - 1);
}

// Whether a Newton step with the mode's curvature lands on the mode, and the height agrees.
bool is_in_basin(const Mode& mode, const Site& site) {
  constexpr double radius = 1.5;
  const Vector z = mode.shape.whiten(site.point);
  if (z.norm() < radius / 2 && site.log_density < mode.log_density + 0.5) return true;
  const Vector slope = mode.shape.whiten_gradient(site.gradient);
  const double drop = -0.5 * z.dot(slope);
  return (z + slope).norm() < radius &&
         std::abs(mode.log_density - site.log_density - drop) < 0.5 + 0.15 * drop;
}

class Explorer {
 public:
  Explorer(Evaluator& evaluator, Budget& budget, std::uint64_t seed)
      : terrain_(evaluator, budget), random_(seed, 0x6d6f6465), size_(evaluator.dimension()) {}

  bool is_improper() const { return is_improper_; }

  void try_hint(const Vector& point) {
    const Site site = terrain_.visit(point);
    if (!site.is_valid() || is_in_known_basin(site)) return;
    record(climb(terrain_, site, plain_units(), random_));
  }

  bool find_first() {
    for (int attempt = 0; attempt < first_start_attempts && modes_.empty(); ++attempt) {
      try_hint(first_start(attempt, size_, random_));
    }
    return !modes_.empty();
  }

  // Effort is counted in evaluations, so a target whose starts are soon settled gets many of them.
  // Each further mode buys several times the effort that one mode does.
  void explore() {
    const bool is_large = size_ > dense_whitening_limit;
    const std::int64_t effort = is_large ? 0 : 120 + 24 * std::min<Index>(size_, 50);
    const std::int64_t before = terrain_.evaluations();
    std::int64_t allowance = before + effort;
    for (int started = 0, wave = is_large ? 2 : 6; wave > 0 && can_go_on();) {
      if (follow_wave(started, wave)) {
        const auto peaks = std::ranges::count_if(heavy_modes(), &Mode::is_peak);
        allowance = terrain_.evaluations() + (peaks > 1 ? 16 : 1) * effort;
      }
      started += wave;
      const double each = std::max(1.0, (terrain_.evaluations() - before) / double(started));
      const double affordable = (allowance - terrain_.evaluations()) / each;
      wave = 2 * static_cast<int>(std::min(std::round(affordable / 2), 8.0));
    }
  }

  std::vector<Mode> take_modes() const {
    std::vector<Mode> modes;
    for (const Mode* mode : heavy_modes()) modes.push_back(*mode);
    return modes;
  }

 private:
  Whitening plain_units() const {
    const Vector origin = Vector::Zero(size_);
    return size_ > dense_whitening_limit ? Whitening::diagonal(origin, Vector::Ones(size_))
                                         : Whitening::dense(origin, Matrix::Identity(size_, size_));
  }

  // Laplace's estimate falls short for heavy tails, by up to about a nat for each dimension.
  std::vector<const Mode*> heavy_modes() const {
    std::vector<const Mode*> heavy;
    for (const Mode& mode : modes_) {
      const double margin = mode.is_peak ? 15.0 + size_ : 5.0;
      if (mode.log_mass() >= modes_.front().log_mass() - margin) heavy.push_back(&mode);
    }
    return heavy;
  }

  // The mirror image of the mode, for a symmetry of signs; then opposite pairs, from 2 to 100 of
  // the mode's standard deviations away in each coordinate; and every fourth pair about the origin.
  Vector next_start(int start, const Mode& base) {
    const Vector& centre = base.shape.centre;
    if (start == 0) return -centre;
    if (start == 1) return first_start(0, size_, random_) * 4;
    const int pair = start / 2;
    const bool about_origin = pair % 4 == 2;
    if (start % 2 == 1) {
      offset_ = -offset_;
    } else {
      // Multiples of the golden ratio spread the radii evenly, however few there are.
      const double fraction = std::fmod(0.6180339887498949 * pair + radius_shift_, 1.0);
      const Vector normals = random_.normals(size_, 1);
      if (about_origin) {
        offset_ = normals.array() * (0.5 * std::pow(30.0, fraction) + centre.array().abs());
      } else if (pair % 2 == 1 && size_ > 8) {
        // Far along a mixed direction only the mode that is widest overall shows. Along one axis,
        // any mode does that is the widest on that axis.
        offset_ = base.shape.step(Vector::Unit(size_, random_.below(size_)) *
                                  (4 * std::sqrt(size_) * std::pow(50.0, fraction)));
      } else {
        const double spread = std::sqrt(size_) * 2 * std::pow(50.0, fraction);
        offset_ = base.shape.step(normals * (spread / normals.norm()));
      }
    }
    return about_origin ? offset_ : Vector(centre + offset_);
  }

  bool can_go_on() const {
    return !is_improper_ && modes_.size() < most_modes && !terrain_.exhausted();
  }

  bool is_in_known_basin(const Site& site) const {
    return std::ranges::any_of(
        modes_, [&](const Mode& mode) { return mode.is_peak && is_in_basin(mode, site); });
  }

  // Whether the straight way from the site to the nearest mode has no dip.
  bool is_on_known_hill(const Site& site) {
    const Mode& nearest = *std::ranges::min_element(
        modes_, {}, [&](const Mode& mode) { return mode.shape.whiten(site.point).squaredNorm(); });
    if (site.log_density > nearest.log_density + 0.5 && nearest.is_peak) return false;
    const double lowest = std::min(site.log_density, nearest.log_density) - 1e-3;
    return std::ranges::all_of(std::array{0.5, 0.25, 0.75, 0.1, 0.03}, [&](double fraction) {
      return terrain_.height(site.point + fraction * (nearest.shape.centre - site.point)) > lowest;
    });
  }

  // Follows a start uphill until it is plainly in a known basin.
  Site follow(const Vector& start, const Whitening& shape) {
    Site site = terrain_.visit(start);
    const auto is_known = [&](const Site& reached) { return is_in_known_basin(reached); };
    if (!site.is_valid() || is_known(site)) return site;
    return terrain_.ascend(
        site, shape,
        {.iterations = static_cast<int>(shape.is_dense() ? std::min<Index>(20 + size_, 60) : 25),
         .reach = std::max(1.0, shape.whiten(site.point).lpNorm<Eigen::Infinity>()),
         .tolerance = 1e-3,
         .is_done = is_known});
  }

  // Follows several starts at once, then climbs on from those that ended on no known hill. True if
  // one finds a heavy new peak.
  bool follow_wave(int first, int count) {
    struct Trail {
      Vector start;
      Whitening shape;
      Site end;
    };
    const std::vector<const Mode*> heavy = heavy_modes();
    std::vector<Trail> trails;
    for (int start = first; start < first + count; ++start) {
      const Mode& base = *heavy[start / 2 % heavy.size()];
      trails.push_back({next_start(start, base), base.shape});
    }
    terrain_.for_each(count, [&](Index i) {
      if (!terrain_.exhausted()) trails[i].end = follow(trails[i].start, trails[i].shape);
    });

    bool has_found = false;
    for (const auto& [start, shape, end] : trails) {
      // A mode this far below the heaviest would need to be 100 times as wide in every direction.
      const double too_low =
          modes_.front().log_density - 20 - 4.6 * std::min(size_, dense_whitening_limit);
      if (!end.is_valid() || end.log_density < too_low || !can_go_on()) continue;
      if (is_in_known_basin(end) || is_on_known_hill(end)) continue;
      has_found |= record(climb(terrain_, end, shape, random_));
    }
    return has_found;
  }

  bool record(const Summit& summit) {
    const Mode& found = summit.mode;
    is_improper_ = is_improper_ || summit.is_improper;
    // All the climbs that reach no peak count as one.
    const auto twin = std::ranges::find_if(modes_, [&](const Mode& mode) {
      if (!found.is_peak || !mode.is_peak) return found.is_peak == mode.is_peak;
      return std::max(mode.shape.whiten(found.shape.centre).norm(),
                      found.shape.whiten(mode.shape.centre).norm()) < 1 + 0.1 * std::sqrt(size_);
    });
    const bool is_new = twin == modes_.end();
    if (is_new) {
      modes_.push_back(found);
    } else if (found.is_peak ? found.log_density > twin->log_density + 0.01
                             : found.log_mass() > twin->log_mass()) {
      *twin = found;
    }
    std::ranges::stable_sort(modes_, std::greater{}, &Mode::log_mass);
    return is_new && found.is_peak && found.log_mass() > modes_.front().log_mass() - 15 - size_;
  }

  Terrain terrain_;
  Random random_;
  Index size_;
  double radius_shift_ = random_.uniform();
  Vector offset_;
  std::vector<Mode> modes_;  // heaviest first
  bool is_improper_ = false;
};

}  // namespace

ModeSearch find_modes(Evaluator& evaluator, Budget& budget, std::uint64_t seed,
                      const std::vector<Vector>& hints) {
  Explorer explorer(evaluator, budget, seed);
  for (const Vector& hint : hints) explorer.try_hint(hint);
  if (!explorer.find_first()) {
    return {{},
            Stop{Status::failed,
                 fmt::format("the density could not be evaluated at any of {} starting points: {}",
                             first_start_attempts, evaluator.rejection_reason())}};
  }
  explorer.explore();
  ModeSearch search{explorer.take_modes()};
  if (explorer.is_improper()) {
    search.failure = {Status::no_finite_optimum,
                      "the posterior is improper: its density does not fall away in some "
                      "direction, so give every parameter a proper prior"};
  }
  return search;
}

}  // namespace divfit
