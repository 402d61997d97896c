// Sliced Wasserstein for a mixture of Gaussians. On each slice both sides are histograms on the
// same cells, and the mixture's masses come from its CDF.
#include <algorithm>
#include <cmath>

#include "divfit/distributions/log_densities.hpp"
#include "lib/core/parallel.hpp"
#include "lib/distributions/gaussian_parts.hpp"
#include "lib/kernels/elementwise.hpp"
#include "lib/transport/bands.hpp"
#include "solvers/families/members.hpp"
#include "solvers/objectives/histogram_transport.hpp"
#include "solvers/objectives/shares.hpp"
#include "solvers/objectives/slices.hpp"

namespace divfit {
namespace {

using Histogram = std::vector<Cell>;

// Edges at the quantiles resolve narrow clusters, even ones the gaps between them, and the outer
// ones a member that spills over.
Histogram histogram_of(const SortedAtoms& atoms, Index bands) {
  const Vector quantiles = band_means(atoms, band_levels(bands));
  const double span = std::max(quantiles[bands - 1] - quantiles[0], 1e-3);
  std::vector<double> edges(quantiles.begin(), quantiles.end());
  const Index steps = bands / 3;
  for (Index i = 1; i < steps; ++i) edges.push_back(quantiles[0] + span * i / steps);
  for (const double reach : {0.05, 0.15, 0.4, 1.0, 4.0})
    edges.insert(edges.end(), {quantiles[0] - reach * span, quantiles[bands - 1] + reach * span});
  std::ranges::sort(edges);

  Histogram cells;
  for (std::size_t i = 1; i < edges.size(); ++i) {
    if (edges[i] > edges[i - 1]) cells.push_back({edges[i - 1], edges[i], 0});
  }
  auto cell = cells.begin();
  for (Index i = 0; i < atoms.values.size(); ++i) {
    while (atoms.values[i] > cell->right && cell + 1 != cells.end()) ++cell;
    cell->mass += atoms.mass(i);
  }
  return cells;
}

struct MixtureShadow {
  MixtureShadow(const Slices& slices, const Distribution& mixture) : components(mixture) {
    for (const Distribution* part : components.parts)
      parts.push_back(slices.shadow_of(member_as<Gaussian>(*part)));
  }

  // Sets the cells' masses, with the tails in the outer two. Returns each component's standard
  // scores and CDF at the edges between them, in a pair of columns.
  Matrix fill(Index slice, Histogram& cells) const {
    const Index edges = std::ssize(cells) - 1;
    Matrix found(edges, 2 * parts.size());
    double below = 0;
    for (Index i = 0; i < edges; ++i) {
      double level = 0;
      for (Index k = 0; k < std::ssize(parts); ++k) {
        const double z = (cells[i].right - parts[k].means[slice]) / parts[k].sds[slice];
        found(i, 2 * k) = z;
        found(i, 2 * k + 1) = std::abs(z) < 8 ? standard_normal_cdf(z) : z > 0;
        level += components.weights[k] * found(i, 2 * k + 1);
      }
      cells[i].mass = std::max(level - std::exchange(below, level), 0.0);
    }
    cells.back().mass = std::max(1 - below, 0.0);
    return found;
  }

  Components components;
  std::vector<Slices::Shadow> parts;
};

class SlicedMixture final : public Objective {
 public:
  SlicedMixture(const Distribution& target, Slices slices, double order, Effort effort)
      : slices_(std::move(slices)), order_(order), target_(slices_.count()) {
    const Index bands = effort == Effort::rough ? 24 : slices_.count() > 256 ? 48 : 192;
    slices_.visit_target(
        [&](Index s, const SortedAtoms& atoms) { target_[s] = histogram_of(atoms, bands); });
    if (!is_made_of_gaussians(target)) return;
    const MixtureShadow exact(slices_, target);
    for (Index s = 0; s < slices_.count(); ++s) exact.fill(s, target_[s]);
  }

  double evaluate(const Member& member, VectorOut gradient) override {
    const MixtureShadow shadow(slices_, member.distribution);
    const Index parts = std::ssize(shadow.parts);
    Matrix by_weights(slices_.count(), parts);
    Matrix by_means(slices_.count(), parts);
    Matrix by_sds(slices_.count(), parts);
    const double cost = sum_blocks(slices_.count(), 8, [&](Index begin, Index size) {
      double sum = 0;
      for (Index s = begin; s < begin + size; ++s) {
        Histogram cells = target_[s];
        const Matrix found = shadow.fill(s, cells);
        Vector potentials(cells.size());
        sum += histogram_transport(cells, target_[s], order_, potentials);
        const Vector by_levels = potentials.head(found.rows()) - potentials.tail(found.rows());
        for (Index k = 0; k < parts; ++k) {
          Vector pulls = -0.5 * (found.col(2 * k).array().square() + log_two_pi);
          kernels::exp(pulls.data(), pulls.size(), 0, pulls.data());
          pulls.array() *= by_levels.array() / -shadow.parts[k].sds[s];
          by_weights(s, k) = by_levels.dot(found.col(2 * k + 1));
          by_means(s, k) = pulls.sum();
          by_sds(s, k) = pulls.dot(found.col(2 * k));
        }
      }
      return sum;
    });
    for (Index k = 0; k < parts; ++k) {
      const double factor = shadow.components.weights[k] / slices_.count();
      const Slices::Shadow& part = shadow.parts[k];
      add_pull(member, k, shadow.components.parts[k]->mean(), part.lower,
               part.pull(factor * by_weights.col(k).sum(), factor * by_means.col(k),
                         factor * by_sds.col(k)),
               gradient);
    }
    return cost / slices_.count();
  }

  ObjectiveTraits traits() const override { return slices_.traits(order_); }

 private:
  Slices slices_;
  double order_;
  std::vector<Histogram> target_;
};

}  // namespace

std::unique_ptr<Objective> sliced_mixture_objective(const Distribution& target, Slices slices,
                                                    double order, Effort effort) {
  return std::make_unique<SlicedMixture>(target, std::move(slices), order, effort);
}

}  // namespace divfit
