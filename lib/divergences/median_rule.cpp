// The median rule for the width of the RBF kernel. Large or continuous inputs are represented by a
// fixed, evenly spread choice of points, so the result needs no seed.
#include <algorithm>
#include <span>

#include "divfit/distributions/samples.hpp"
#include "divfit/divergences/mmd.hpp"
#include "lib/core/checks.hpp"
#include "lib/nodes/sobol.hpp"
#include "lib/numerics/linear_algebra.hpp"

namespace divfit {
namespace {

constexpr Index most_median_points = 512;
constexpr Index continuous_median_points = 128;

Atoms representatives(const Distribution& distribution) {
  const auto* samples = dynamic_cast<const Samples*>(&distribution);
  const bool is_continuous = distribution.kind() == Kind::continuous;
  if (!is_continuous && (!samples || samples->size() <= most_median_points)) {
    Atoms atoms = distribution.atoms();
    if (atoms.masses.size() <= most_median_points) return atoms;
  }
  const Index count = is_continuous ? continuous_median_points : most_median_points;
  return {distribution.from_unit_cube(sobol_points(count, distribution.dimension(), 0)),
          Vector::Constant(count, 1.0 / count)};
}

struct WeightedLength {
  double squared;
  double weight;
};

// The least value at which the running weight reaches `level`, by repeated halving.
double weighted_quantile(std::span<WeightedLength> lengths, double level) {
  while (lengths.size() > 1) {
    const std::size_t half = lengths.size() / 2;
    std::ranges::nth_element(lengths, lengths.begin() + half, {}, &WeightedLength::squared);
    double below = 0;
    for (const WeightedLength& length : lengths.first(half)) below += length.weight;
    lengths = below >= level ? lengths.first(half) : lengths.subspan(half);
    if (below < level) level -= below;
  }
  return lengths.front().squared;
}

Mmd with_median_width(const Atoms& atoms) {
  const Index count = atoms.masses.size();
  Matrix squared(count, count);
  write_distances(atoms.points, atoms.points, true, squared);
  std::vector<WeightedLength> lengths;
  lengths.reserve(count * (count - 1) / 2);
  double total = 0;
  for (Index j = 0; j < count; ++j) {
    for (Index i = 0; i < j; ++i) {
      if (squared(i, j) == 0) continue;
      lengths.push_back({squared(i, j), atoms.masses[i] * atoms.masses[j]});
      total += lengths.back().weight;
    }
  }
  // With a single point there is no scale to find.
  if (lengths.empty()) return Mmd(0.5);
  // The margin keeps rounding from choosing between the two middle values.
  const double gamma = 0.5 / weighted_quantile(lengths, total * (0.5 - 1e-9));
  require_positive("mmd: gamma from the median rule", gamma);
  return Mmd(gamma);
}

}  // namespace

Mmd Mmd::resolved(const Distribution& p) const {
  return gamma_ || kernel_ ? *this : with_median_width(representatives(p));
}

Mmd Mmd::resolved(const Distribution& p, const Distribution& q) const {
  if (gamma_ || kernel_) return *this;
  require_size("mmd: a point of q", q.dimension(), p.dimension());
  const Atoms first = representatives(p);
  const Atoms second = representatives(q);
  // Two sets of samples pool their rows; otherwise each side has half the weight.
  const auto* x = dynamic_cast<const Samples*>(&p);
  const auto* y = dynamic_cast<const Samples*>(&q);
  const Index count = first.masses.size() + second.masses.size();
  Atoms pooled{Matrix(count, p.dimension()), Vector(count)};
  pooled.points << first.points, second.points;
  pooled.masses << first.masses * (x && y ? x->sample_size().value_or(x->size()) : 1),
      second.masses * (x && y ? y->sample_size().value_or(y->size()) : 1);
  return with_median_width(pooled);
}

}  // namespace divfit
