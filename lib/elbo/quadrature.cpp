#include "lib/elbo/quadrature.hpp"

#include <array>
#include <cmath>
#include <unordered_set>

#include "lib/numerics/rows.hpp"
#include "lib/sampling/proposal.hpp"
#include "lib/sampling/psis.hpp"

namespace divfit {
namespace {

// A lattice coordinate u stands for 3 sinh(u / 3) standard deviations: even near the centre, and
// geometric in the tails, where a power law then decays exponentially.
constexpr double even_range = 3;
constexpr double furthest_coordinate = 300;
constexpr int finest_level = 10;
constexpr double unit = 1 << finest_level;
constexpr Index most_nodes = 40'000;
// A node this far below the heaviest, in nats, gets no neighbours.
constexpr double negligible_log_mass = -25;

struct Cell {
  int shape;
  std::array<int, 2> at;  // in units of the finest spacing

  std::uint64_t key() const {
    return (std::uint64_t(shape) << 48) | (std::uint64_t(at[0] + (1 << 23)) << 24) |
           std::uint64_t(at[1] + (1 << 23));
  }
};

class Lattices {
 public:
  Lattices(const Integrand& integrand, const std::vector<Gaussian>& shapes)
      : integrand_(integrand), partition_(proposal_over(shapes, 30)) {
    for (int shape = 0; shape < std::ssize(shapes); ++shape) enlist({shape, {0, 0}});
    evaluate_new_cells();
  }

  // Surrounds every node that has mass with neighbours `spacing` away. False if that has no end.
  bool fill(int spacing, const StopRequest& must_stop) {
    for (Index first = 0; first < log_masses_.size();) {
      const Index end = log_masses_.size();
      for (Index i = first; i < end; ++i) {
        if (!(log_masses_[i] > heaviest_ + negligible_log_mass)) continue;
        if (!surround(cells_[i], spacing)) return false;
      }
      if (std::ssize(cells_) > most_nodes || must_stop()) return false;
      evaluate_new_cells();
      first = end;
    }
    return heaviest_ > -infinity;
  }

  Integral sum(int spacing) const {
    Integral integral{Vector(values_.cols()), {}, points_, relative_weights(log_masses_)};
    const double total = integral.weights.sum();
    integral.weights /= total;
    integral.values[0] = heaviest_ + std::log(total) + size_ * std::log(spacing / unit);
    for (Index j = 1; j < values_.cols(); ++j) {
      const Vector values = (integral.weights.array() > 0).select(values_.col(j), 0);
      integral.values[j] = values.dot(integral.weights);
    }
    return integral;
  }

 private:
  void enlist(const Cell& cell) {
    if (seen_.insert(cell.key()).second) cells_.push_back(cell);
  }

  bool surround(Cell cell, int spacing) {
    const auto [x, y] = cell.at;
    if (std::max(std::abs(x), std::abs(y)) > furthest_coordinate * unit) return false;
    const int across = size_ == 2 ? spacing : 0;
    for (int dx = -spacing; dx <= spacing; dx += spacing) {
      for (int dy = -across; dy <= across; dy += spacing) enlist({cell.shape, {x + dx, y + dy}});
    }
    return true;
  }

  void evaluate_new_cells() {
    const Index first = log_masses_.size();
    const Index count = std::ssize(cells_) - first;
    if (count == 0) return;
    Matrix z(count, size_);
    Vector log_masses = Vector::Zero(count);
    for (Index i = 0; i < count; ++i) {
      for (Index j = 0; j < size_; ++j) {
        const double u = cells_[first + i].at[j] / (unit * even_range);
        z(i, j) = even_range * std::sinh(u);
        log_masses[i] += std::log(std::cosh(u));
      }
    }
    Matrix points(count, size_);
    for (int shape = 0; shape < std::ssize(partition_); ++shape) {
      const Matrix placed = partition_[shape].shape.from_standard(z);
      for (Index i = 0; i < count; ++i) {
        if (cells_[first + i].shape == shape) points.row(i) = placed.row(i);
      }
    }
    const Matrix values = integrand_(points);
    const Matrix shares = membership(partition_, points).shares;
    for (Index i = 0; i < count; ++i) {
      const int shape = cells_[first + i].shape;
      log_masses[i] += values(i, 0) + std::log(shares(i, shape)) +
                       0.5 * partition_[shape].shape.log_determinant();
    }
    heaviest_ = std::max(heaviest_, log_masses.maxCoeff());
    append_rows(points_, points);
    append_rows(values_, values);
    append_rows(log_masses_, log_masses);
  }

  const Integrand& integrand_;
  Proposal partition_;
  Index size_ = partition_.front().shape.dimension();
  std::unordered_set<std::uint64_t> seen_;
  std::vector<Cell> cells_;
  Matrix points_;
  Matrix values_;
  Vector log_masses_;  // for each unit of lattice volume
  double heaviest_ = -infinity;
};

}  // namespace

std::optional<Integral> integrate_on_lattices(const Integrand& integrand,
                                              const std::vector<Gaussian>& shapes, double tolerance,
                                              const StopRequest& must_stop) {
  if (shapes.empty()) return std::nullopt;
  Lattices lattices(integrand, shapes);
  Vector previous;
  for (int spacing = 1 << finest_level; spacing >= 1; spacing /= 2) {
    if (!lattices.fill(spacing, must_stop)) break;
    Integral integral = lattices.sum(spacing);
    if (previous.size() > 0) {
      integral.errors = (integral.values - previous).cwiseAbs();
      if ((integral.errors.array() <= tolerance).all()) return integral;
    }
    previous = integral.values;
  }
  return std::nullopt;
}

}  // namespace divfit
