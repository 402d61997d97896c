#include "lib/transport/line_transport.hpp"

#include <algorithm>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <numeric>

#include "divfit/distributions/mixture.hpp"
#include "divfit/distributions/samples.hpp"
#include "lib/core/estimates.hpp"
#include "lib/core/parallel.hpp"
#include "lib/kernels/elementwise.hpp"
#include "lib/nodes/line_integral.hpp"
#include "lib/numerics/large_arrays.hpp"
#include "lib/transport/sorted_atoms.hpp"

namespace divfit {
namespace {

SortedAtoms atoms_in_order(const Distribution& distribution) {
  if (const auto* samples = dynamic_cast<const Samples*>(&distribution)) {
    auto values = large_array<Vector>(samples->size());
    std::copy_n(samples->points().data(), values.size(), values.data());
    return sort_atoms(std::move(values),
                      samples->weights().head(samples->is_weighted() ? samples->size() : 0));
  }
  Atoms atoms = distribution.atoms();
  return {atoms.points, std::move(atoms.masses)};
}

// A continuous distribution's quantiles. A mixture has no formula for them, so each is a root of
// its CDF between two landmarks.
class Quantiles {
 public:
  explicit Quantiles(const Distribution& distribution) : distribution_(distribution) {
    if (parts_of(distribution).size() == 1) return;
    marks_ = distribution.landmarks(0);
    for (const double mark : marks_) levels_.push_back(distribution.cdf(mark));
  }

  double operator()(double level) const {
    const std::size_t above = std::ranges::lower_bound(levels_, level) - levels_.begin();
    if (above == 0 || above == levels_.size() || levels_[above - 1] >= level ||
        levels_[above] <= level)
      return distribution_.quantile(level);
    const double width = 1e-13 * (marks_[above] - marks_[above - 1]);
    std::uintmax_t steps = 100;
    const auto [low, high] = boost::math::tools::toms748_solve(
        [&](double x) { return distribution_.cdf(x) - level; }, marks_[above - 1], marks_[above],
        levels_[above - 1] - level, levels_[above] - level,
        [&](double a, double b) { return b - a <= width + 5e-16 * std::abs(a); }, steps);
    return std::midpoint(low, high);
  }

 private:
  const Distribution& distribution_;
  std::vector<double> marks_;
  std::vector<double> levels_;
};

// A length that keeps powers of distances in range.
double typical_length(const Distribution& p, const Distribution& q) {
  const auto [low, high] =
      std::minmax({p.quantile(0.01), p.quantile(0.99), q.quantile(0.01), q.quantile(0.99)});
  return high > low ? high - low : 1;
}

Estimate in_units_of(double length, const Estimate& mean_power, double order) {
  return transformed(mean_power, [&](double value) { return length * std::pow(value, 1 / order); });
}

// The stretch beside a pole that doubles cannot divide between atoms, though it may hold much mass.
struct PoleZone {
  double lower;
  double upper;
  // The power mean of the distances to the atoms that it is matched with.
  double distance;
};

PoleZone pole_zone(const SingularEdge& edge, const Atoms& atoms, const Distribution& density,
                   double order, double length) {
  const auto [lower, upper] = std::minmax({edge.at, edge.at + edge.side * edge.zone()});
  const double from = density.cdf(lower);
  const double to = density.cdf(upper);
  double sum = 0;
  double level = 0;
  for (Index i = 0; i < atoms.masses.size(); ++i) {
    const double below = std::exchange(level, level + atoms.masses[i]);
    const double share = std::min(level, to) - std::max(below, from);
    if (share > 0) sum += share * raised(std::abs(atoms.points(i, 0) - edge.at) / length, order);
  }
  return {lower, upper, sum > 0 ? length * std::pow(sum / (to - from), 1 / order) : 0};
}

// Each atom is spread over the cell of `density` that lies between the same two quantiles.
Estimate atoms_to_density(const Distribution& discrete, const Distribution& density, double order) {
  const Atoms atoms = discrete.atoms();
  const Index count = atoms.masses.size();
  Vector ends(count);
  std::partial_sum(atoms.masses.begin(), atoms.masses.end(), ends.begin());
  const double total = ends[count - 1];
  const Quantiles quantile(density);
  for_blocks(count, 256, [&](Index begin, Index size) {
    for (double& end : ends.segment(begin, size)) end = quantile(end / total);
  });
  ends[count - 1] = infinity;

  Line line = line_under({&density});
  const double first = line.marks.front();
  const double last = line.marks.back();
  const std::size_t landmark_count = line.marks.size();
  for (Index i = 0; i < count; ++i) {
    if (i > 0) ends[i] = std::max(ends[i], ends[i - 1]);
    const double atom = atoms.points(i, 0);
    if (atom > (i > 0 ? std::max(first, ends[i - 1]) : first) && atom < std::min(last, ends[i]))
      line.marks.push_back(atom);
    if (ends[i] > first && ends[i] < last) line.marks.push_back(ends[i]);
  }
  std::inplace_merge(line.marks.begin(), line.marks.begin() + landmark_count, line.marks.end());

  const double length = typical_length(discrete, density);
  std::vector<PoleZone> zones;
  for (const SingularEdge& edge : line.edges) {
    const PoleZone zone = pole_zone(edge, atoms, density, order, length);
    if (zone.distance == 0) continue;
    zones.push_back(zone);
    const double end = edge.side > 0 ? zone.upper : zone.lower;
    line.marks.insert(std::ranges::lower_bound(line.marks, end), end);
  }

  const auto integrand = [&](const VectorView& x, const VectorView& log_weights, VectorOut values) {
    Vector log_distances(x.size());
    Index cell = 0;
    for (Index i = 0; i < x.size(); ++i) {
      if (x[i] > ends[cell] || (cell > 0 && x[i] <= ends[cell - 1])) {
        cell = std::lower_bound(ends.begin(), ends.end(), x[i]) - ends.begin();
      }
      log_distances[i] = std::abs(x[i] - atoms.points(cell, 0)) / length;
      for (const PoleZone& zone : zones) {
        if (x[i] > zone.lower && x[i] < zone.upper) log_distances[i] = zone.distance / length;
      }
    }
    kernels::log(log_distances.data(), x.size(), log_distances.data());
    density.write_log_densities(x, values);
    values = (values.array() == infinity).select(-infinity, values) + log_weights +
             order * log_distances;
    kernels::exp(values.data(), x.size(), 0, values.data());
  };
  return in_units_of(length, integrate_line(line, integrand), order);
}

Estimate density_to_density(const Distribution& p, const Distribution& q, double order) {
  // Quantiles above 1 − 2⁻⁴³ are too coarsely spaced to use; both tails are treated alike.
  Line line{{0, 1e-3, 0.03, 0.2, 0.5, 0.8, 0.97, 1 - 1e-3, 1},
            false,
            false,
            {{0, 1, 0x1p-43}, {1, -1, 0x1p-43}}};
  // A mixture's quantile bends or jumps where a part begins or ends.
  for (const Distribution* whole : {&p, &q}) {
    const std::vector<WeightedPart> parts = parts_of(*whole);
    for (std::size_t k = 0; k < parts.size() && parts.size() > 1; ++k) {
      const std::vector<double> own = parts[k].distribution->landmarks(0);
      for (const double x : {own.front(), own[own.size() / 2], own.back()}) {
        const double level = whole->cdf(x);
        if (level > 1e-9 && level < 1 - 1e-9) line.marks.push_back(level);
      }
    }
  }
  std::ranges::sort(line.marks);
  const double length = typical_length(p, q);
  const Quantiles p_quantile(p);
  const Quantiles q_quantile(q);
  const double median = p.quantile(0.5);
  const auto gap = [&](double level) {
    const double x = p_quantile(level);
    const double difference = x - q_quantile(level);
    // A CDF near 1 places a quantile only roughly, and that noise would pass for a heavy tail.
    const double noise =
        1e-13 * length + 1e-15 * (std::abs(x) + (std::abs(x - median) + length) / (1 - level));
    return std::abs(difference) > noise ? difference / length : 0;
  };
  if (std::fmod(order, 2) != 0) mark_crossings(line, gap);
  const auto integrand = [&](const VectorView& levels, const VectorView& log_weights,
                             VectorOut values) {
    for (Index i = 0; i < levels.size(); ++i) {
      values[i] = std::exp(log_weights[i]) * raised(std::abs(gap(levels[i])), order);
    }
  };
  // A mixture's quantiles are roots, which leaves the distance unknown to this share of `length`.
  const double blur = parts_of(p).size() + parts_of(q).size() > 2 ? 1e-11 : 0;
  const auto noise = [&](double power) { return order * blur * std::pow(power, 1 - 1 / order); };
  Estimate mean_power = integrate_line(line, integrand, noise);
  // With both moments finite, a tail that seems to diverge is rounding, and is left out.
  if (std::isinf(mean_power.value) && order <= 2 &&
      std::isfinite(p.variances()[0] + q.variances()[0])) {
    line.edges.clear();
    line.marks.front() = 1e-12;
    line.marks.back() = 1 - 1e-12;
    mean_power = integrate_line(line, integrand, noise);
  }
  return in_units_of(length, mean_power, order);
}

}  // namespace

Estimate line_wasserstein(const Distribution& p, const Distribution& q, double order) {
  if (p.kind() == Kind::continuous) {
    return q.kind() == Kind::continuous ? density_to_density(p, q, order)
                                        : atoms_to_density(q, p, order);
  }
  if (q.kind() == Kind::continuous) return atoms_to_density(p, q, order);
  SortedAtoms sides[2];
  const auto* samples = dynamic_cast<const Samples*>(&p);
  for_blocks(2, samples && samples->size() > 4096 ? 1 : 2, [&](Index begin, Index size) {
    for (Index side = begin; side < begin + size; ++side)
      sides[side] = atoms_in_order(side == 0 ? p : q);
  });
  return {line_wasserstein(sides[0], sides[1], order), 0, "exact sum"};
}

}  // namespace divfit
