#include "lib/transport/problem.hpp"

#include <cmath>

#include "lib/core/checks.hpp"
#include "lib/core/parallel.hpp"
#include "lib/distributions/argument_checks.hpp"
#include "lib/kernels/elementwise.hpp"
#include "lib/numerics/linear_algebra.hpp"

namespace divfit {
namespace {

// Each point's mass goes to the nearest centre. In few dimensions this follows a cloud much more
// closely than a random choice of its points does.
Vector gathered_masses(const Matrix& points, const Vector& masses, const Matrix& centres) {
  std::vector<Index> nearest(points.rows());
  for_blocks(points.rows(), 48, [&](Index begin, Index size) {
    Matrix lengths(centres.rows(), size);
    write_distances(centres, points.middleRows(begin, size), true, lengths);
    for (Index i = 0; i < size; ++i) {
      const auto column = lengths.col(i);
      nearest[begin + i] =
          std::find(column.begin(), column.end() - 1, column.minCoeff()) - column.begin();
    }
  });
  Vector gathered = Vector::Zero(centres.rows());
  for (Index i = 0; i < points.rows(); ++i) gathered[nearest[i]] += masses[i];
  return gathered;
}

}  // namespace

void require_wasserstein_order(double order) {
  if (std::isfinite(order) && order >= 1) return;
  reject("Wasserstein: order is {}, but must be finite and at least 1", order);
}

TransportProblem::TransportProblem(Vector p, Vector q, const MatrixView& costs)
    : masses_{checked_probabilities("transport: p", std::move(p)),
              checked_probabilities("transport: q", std::move(q))},
      given_(&costs) {
  require_size("transport: each column of costs", costs.rows(), count(sources));
  require_size("transport: each row of costs", costs.cols(), count(targets));
  for (Index j = 0; j < costs.cols(); ++j) {
    if (costs.col(j).sum() > -infinity) continue;
    for (Index i = 0; i < costs.rows(); ++i) {
      if (costs(i, j) > -infinity) continue;
      reject("transport: costs[{}, {}] is {}, but must be finite or +inf", i, j, costs(i, j));
    }
  }
}

TransportProblem::TransportProblem(Atoms p, Atoms q, double order)
    : masses_{std::move(p.masses), std::move(q.masses)},
      points_{std::move(p.points), std::move(q.points)},
      order_(order) {
  require_wasserstein_order(order);
  require_size("transport: a point of q", points_[targets].cols(), points_[sources].cols());
  // In many dimensions a cost is slower to form than to fetch.
  if (points_[sources].cols() > 32 && count(sources) * count(targets) <= Index{1} << 25) {
    write_costs(points_[sources], points_[targets], stored_);
  }
}

Eigen::Map<const Matrix, 0, Eigen::OuterStride<>> TransportProblem::matrix() const {
  return {given_ ? given_->data() : stored_.data(), count(sources), count(targets),
          Eigen::OuterStride<>(given_ ? given_->outerStride() : stored_.rows())};
}

void TransportProblem::write_costs(const MatrixView& x, const MatrixView& y, Matrix& out) const {
  out.resize(x.rows(), y.rows());
  write_distances(x, y, order_ != 1, out);
  if (order_ == 1 || order_ == 2) return;
  kernels::log(out.data(), out.size(), out.data());
  out *= order_ / 2;
  kernels::exp(out.data(), out.size(), 0, out.data());
}

double TransportProblem::cost(Index source, Index target) const {
  if (has_matrix()) return matrix()(source, target);
  return std::pow((points_[sources].row(source) - points_[targets].row(target)).squaredNorm(),
                  order_ / 2);
}

void TransportProblem::for_each_line(Side side,
                                     const std::function<void(Index, const double*)>& visit) const {
  const Index length = count(opposite(side));
  const Index batch =
      has_matrix() ? 16 : std::max<Index>(points_[side].cols() > 8 ? 48 : 12, 4096 / length);
  for_blocks(count(side), batch * std::max<Index>(2, 4096 / length), [&](Index begin, Index size) {
    Matrix lines;
    for (Index first = begin; first < begin + size; first += batch) {
      const Index taken = std::min(batch, begin + size - first);
      if (!has_matrix()) {
        write_costs(points_[opposite(side)], points_[side].middleRows(first, taken), lines);
      } else if (side == sources) {
        lines.resize(length, taken);
        lines.transpose() = matrix().middleRows(first, taken);
      }
      for (Index i = 0; i < taken; ++i) {
        visit(first + i, lines.size() > 0 ? lines.col(i).data() : matrix().col(first + i).data());
      }
    }
  });
}

TransportProblem TransportProblem::among(const std::array<std::vector<Index>, 2>& members) const {
  TransportProblem smaller;
  smaller.order_ = order_;
  for (const Side side : {sources, targets}) {
    const std::vector<Index>& own = members[side];
    smaller.masses_[side].resize(std::ssize(own));
    smaller.points_[side].resize(std::ssize(own), has_matrix() ? 0 : points_[side].cols());
    for (Index i = 0; i < std::ssize(own); ++i) {
      smaller.masses_[side][i] = masses_[side][own[i]] + 1e-300;
      if (!has_matrix()) smaller.points_[side].row(i) = points_[side].row(own[i]);
    }
    if (!has_matrix() && points_[side].cols() <= 8 && std::ssize(own) < count(side)) {
      smaller.masses_[side] = gathered_masses(points_[side], masses_[side], smaller.points_[side]);
    }
    smaller.masses_[side] /= smaller.masses_[side].sum();
  }
  if (has_matrix()) smaller.stored_ = matrix()(members[sources], members[targets]);
  return smaller;
}

}  // namespace divfit
