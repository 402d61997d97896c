#include "solvers/objectives/histogram_transport.hpp"

#include <cmath>
#include <numbers>

namespace divfit {
namespace {

// Integrals over one moved cell, in its own coordinate t from 0 to 1.
struct CellIntegrals {
  double cost = 0;
  double slope = 0;
  double slope_times_t = 0;

  // A stretch on which the gap is linear. Two Gauss points on each side of a zero are exact for
  // orders 1, 2 and 3.
  void add(const GroundCost& ground, double from, double length, double first_gap,
           double last_gap) {
    if (first_gap * last_gap < 0) {
      const double before = length * first_gap / (first_gap - last_gap);
      add(ground, from, before, first_gap, 0);
      return add(ground, from + before, length - before, 0, last_gap);
    }
    constexpr double offset = 0.5 * std::numbers::inv_sqrt3;
    for (const double at : {0.5 - offset, 0.5 + offset}) {
      const double gap = first_gap + at * (last_gap - first_gap);
      const double weighted = 0.5 * length * ground.signed_power(gap);
      cost += weighted * gap;
      slope += ground.order * weighted;
      slope_times_t += ground.order * weighted * (from + at * length);
    }
  }
};

// Walks up the fixed side's quantile function.
class QuantileWalk {
 public:
  explicit QuantileWalk(const std::vector<Cell>& cells)
      : cell_(cells.begin()), last_(cells.end() - 1), left_(cell_->mass) {}

  // Moves past spent cells, and returns how much of `wanted` the current one can give.
  double available(double wanted) {
    while (left_ <= 0 && cell_ != last_) left_ = (++cell_)->mass;
    return cell_ == last_ ? wanted : std::min(wanted, left_);
  }
  void take(double mass) { left_ -= mass; }
  double position() const {
    return left_ > 0 ? cell_->right - left_ / cell_->mass * (cell_->right - cell_->left)
                     : cell_->right;
  }

 private:
  std::vector<Cell>::const_iterator cell_;
  std::vector<Cell>::const_iterator last_;
  double left_;
};

}  // namespace

double histogram_transport(const std::vector<Cell>& moved, const std::vector<Cell>& fixed,
                           double order, VectorOut potentials) {
  const GroundCost ground{order};
  const Index count = std::ssize(moved);
  // drops[i] = potentials[i − 1] − potentials[i]: the derivative in the mass below cell i.
  Vector drops = Vector::Zero(count + 1);
  QuantileWalk walk(fixed);
  double cost = 0;
  double below = 0;
  Index median = 0;
  for (Index i = 0; i < count; ++i) {
    const auto [left, right, mass] = moved[i];
    const double width = right - left;
    walk.available(mass);
    if (i > 0)
      drops[i] += ground(moved[i - 1].right - walk.position()) - ground(left - walk.position());

    CellIntegrals integrals;
    if (mass == 0) integrals.add(ground, 0, 1, left - walk.position(), right - walk.position());
    for (double unmatched = mass; unmatched > 0;) {
      const double taken = walk.available(unmatched);
      const double from = 1 - unmatched / mass;
      const double length = taken / mass;
      const double first_gap = left + from * width - walk.position();
      walk.take(taken);
      integrals.add(ground, from, length, first_gap,
                    left + (from + length) * width - walk.position());
      unmatched -= taken;
    }
    cost += mass * integrals.cost;
    drops[i] -= width * (integrals.slope - integrals.slope_times_t);
    drops[i + 1] -= width * integrals.slope_times_t;
    below += mass;
    if (below < 0.5) median = i + 1;
  }

  // Outwards from the middle, so that a far tail does not swamp the digits of the bulk.
  median = std::min(median, count - 1);
  potentials[median] = 0;
  for (Index i = median; i > 0; --i) potentials[i - 1] = potentials[i] + drops[i];
  for (Index i = median + 1; i < count; ++i) potentials[i] = potentials[i - 1] - drops[i];
  return cost;
}

}  // namespace divfit
