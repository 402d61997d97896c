// A transport problem: masses on two sides, and the cost of each pair. Costs between points are
// formed a few lines at a time, so memory is linear in the points.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "divfit/distributions/samples.hpp"

namespace divfit {

enum Side { sources, targets };

inline Side opposite(Side side) { return side == sources ? targets : sources; }

void require_wasserstein_order(double order);

class TransportProblem {
 public:
  // Both check their arguments. The first refers to `costs`.
  TransportProblem(Vector p, Vector q, const MatrixView& costs);
  TransportProblem(Atoms p, Atoms q, double order);

  const Vector& masses(Side side) const { return masses_[side]; }
  Index count(Side side) const { return masses_[side].size(); }
  double cost(Index source, Index target) const;

  // Calls visit(index, its costs to all of the other side) for each member of a side, on several
  // threads.
  void for_each_line(Side side, const std::function<void(Index, const double*)>& visit) const;

  // A like problem among the listed members of each side.
  TransportProblem among(const std::array<std::vector<Index>, 2>& members) const;

 private:
  TransportProblem() = default;
  bool has_matrix() const { return given_ || stored_.size() > 0; }
  Eigen::Map<const Matrix, 0, Eigen::OuterStride<>> matrix() const;
  void write_costs(const MatrixView& x, const MatrixView& y, Matrix& out) const;

  std::array<Vector, 2> masses_;
  std::array<Matrix, 2> points_;
  double order_ = 1;
  const MatrixView* given_ = nullptr;
  Matrix stored_;
};

}  // namespace divfit
