// The Wasserstein distance to the power of its order: on the line, or averaged over fixed slices.
#include <algorithm>
#include <cmath>

#include "divfit/core/limits.hpp"
#include "lib/core/parallel.hpp"
#include "lib/kernels/elementwise.hpp"
#include "lib/numerics/linear_algebra.hpp"
#include "solvers/families/members.hpp"
#include "solvers/objectives/histogram_transport.hpp"
#include "solvers/objectives/node_objective.hpp"
#include "solvers/objectives/sketch.hpp"
#include "solvers/objectives/slices.hpp"

namespace divfit {
namespace {

constexpr double unknown_width = 1e300;

// Nodes along one slice, in ascending order.
struct Slice {
  std::vector<Index> nodes;
  std::vector<Cell> cells;
};

// Neighbours share the gap between them by their `widths`, and none reaches past its own.
Slice sort_into_cells(const VectorView& positions, const Vector& widths) {
  const Index count = positions.size();
  std::vector<std::pair<double, Index>> order(count);
  for (Index i = 0; i < count; ++i) order[i] = {positions[i], i};
  std::ranges::sort(order);
  Slice slice{std::vector<Index>(count), std::vector<Cell>(count)};
  for (Index i = 0; i < count; ++i) {
    const double x = order[i].first;
    const Index node = order[i].second;
    const auto reach = [&](Index other) {
      if (widths[node] == 0) return 0.0;
      if (other < 0 || other == count) return widths[node] < unknown_width ? widths[node] / 2 : 0;
      const double share = widths[node] / (widths[node] + widths[order[other].second]);
      return std::min(share * std::abs(order[other].first - x), widths[node]);
    };
    slice.nodes[i] = node;
    slice.cells[i] = {x - reach(i - 1), x + reach(i + 1), 0};
  }
  return slice;
}

class TransportCost final : public MassCost {
 public:
  TransportCost(const Distribution& target, double order, Effort effort, std::uint64_t seed)
      : order_(order), seed_(seed), is_target_atomic_(target.kind() != Kind::continuous) {
    const bool is_fine = effort == Effort::fine;
    node_count_ = target.dimension() == 1 ? (is_fine ? 1800 : 100) : (is_fine ? 2048 : 256);
    const Spread spread = spread_of(target);
    centre_ = spread.centre;
    scale_ = spread.sds.stableNorm() / std::sqrt(target.dimension());
    // Whole numbers are a unit apart, however narrow the target.
    if (target.kind() == Kind::discrete && target.variances()[0] == 0) scale_ = 1;
    // A covariance is only determined by more slices than it has entries.
    const Index entries = std::min<Index>(target.dimension() * (target.dimension() + 1) / 2, 256);
    directions_ =
        even_directions(target.dimension(),
                        is_fine ? std::max(entries + 13, 5 * target.dimension()) : entries + 3,
                        seed) /
        scale_;
    if (is_target_atomic_) {
      slice_atoms(sketch(target, is_fine ? limits::entries : 2048, seed),
                  is_fine ? (target.dimension() == 1 ? 8192 : 512) : 128);
      return;
    }
    const Nodes nodes = nodes_for(target);
    Vector masses = nodes.masses(target);
    masses /= masses.sum();
    for (Slice& slice : slices_of(nodes)) fixed_.push_back(std::move(with_masses(slice, masses)));
  }

  Nodes nodes_for(const Distribution& member) const override {
    return own_nodes(member, node_count_, seed_);
  }

  void place(const Nodes& nodes) override {
    moved_ = slices_of(nodes);
    is_member_atomic_ = nodes.rule == Rule::exact_sum;
  }

  double evaluate(const Vector& /*log_masses*/, const Vector& masses, Vector& slopes) override {
    const Index count = masses.size();
    // Each node's potential, then the cost.
    const Vector sums =
        sum_blocks(directions_.cols(), 4096 / count + 1, [&](Index begin, Index size) {
          Vector part = Vector::Zero(count + 1);
          Vector potentials(count);
          for (Index s = begin; s < begin + size; ++s) {
            part[count] +=
                histogram_transport(with_masses(moved_[s], masses), fixed_[s], order_, potentials);
            for (Index i = 0; i < count; ++i) part[moved_[s].nodes[i]] += potentials[i];
          }
          return part;
        });
    slopes = masses.cwiseProduct(sums.head(count)) / directions_.cols();
    return sums[count] / directions_.cols();
  }

  ObjectiveTraits traits() const override {
    return {
        .tolerance = centre_.size() > 1 ? 1e-8 : 1e-13,
        .has_kinks = order_ < 2 || is_member_atomic_ || is_target_atomic_ || centre_.size() > 1};
  }

 private:
  Matrix project(const Matrix& points, Index first, Index count) const {
    return multiply(points.rowwise() - centre_.transpose(), directions_.middleCols(first, count));
  }

  static std::vector<Cell>& with_masses(Slice& slice, const Vector& masses) {
    for (Index i = 0; i < masses.size(); ++i) slice.cells[i].mass = masses[slice.nodes[i]];
    return slice.cells;
  }

  std::vector<Slice> slices_of(const Nodes& nodes) const {
    Vector widths =
        Vector::Constant(nodes.points.rows(), nodes.rule == Rule::exact_sum ? 0 : unknown_width);
    if (nodes.rule == Rule::quadrature) {
      kernels::exp(nodes.log_volumes.data(), widths.size(), -std::log(scale_), widths.data());
    }
    const Matrix positions = project(nodes.points, 0, directions_.cols());
    std::vector<Slice> slices(positions.cols());
    for_blocks(positions.cols(), 1024 / positions.rows() + 1, [&](Index begin, Index size) {
      for (Index s = begin; s < begin + size; ++s)
        slices[s] = sort_into_cells(positions.col(s), widths);
    });
    return slices;
  }

  void slice_atoms(const Samples& samples, Index most_cells) {
    fixed_.resize(directions_.cols());
    for_blocks(directions_.cols(), 4, [&](Index begin, Index size) {
      const Matrix positions = project(samples.points(), begin, size);
      for (Index s = 0; s < size; ++s) {
        const Samples line = samples.is_weighted()
                                 ? Samples::of(positions.col(s), samples.weights())
                                 : Samples::of(positions.col(s));
        const Atoms atoms = merged(line, most_cells).atoms();
        for (Index i = 0; i < atoms.masses.size(); ++i) {
          fixed_[begin + s].push_back({atoms.points(i, 0), atoms.points(i, 0), atoms.masses[i]});
        }
      }
    });
  }

  double order_;
  std::uint64_t seed_;
  bool is_target_atomic_;
  bool is_member_atomic_ = false;
  Index node_count_;
  Vector centre_;
  double scale_;
  Matrix directions_;
  std::vector<std::vector<Cell>> fixed_;
  std::vector<Slice> moved_;
};

}  // namespace

std::unique_ptr<MassCost> transport_cost(const Distribution& target, double order, Effort effort,
                                         std::uint64_t seed) {
  return std::make_unique<TransportCost>(target, order, effort, seed);
}

}  // namespace divfit
