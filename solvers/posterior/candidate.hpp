// The q that the solver moves: a mixture of Gaussians of one form, or a single Gaussian.
#pragma once

#include <optional>
#include <vector>

#include "solvers/posterior/shape.hpp"

namespace divfit::reverse_kl {

// q at a set of points.
struct Shares {
  Vector log_q;
  // One column for each component: the logarithm of its share of q, and that share.
  Matrix log_shares;
  Matrix shares;
  // For each component, the rows Σ⁻¹ (x − mean).
  std::vector<Matrix> pulls;

  // The rows −∇ log q.
  Matrix pull() const;
};

struct Candidate {
  std::vector<ShapePtr> shapes;
  Vector log_weights;

  explicit Candidate(ShapePtr shape);
  // The weights are normalised here.
  Candidate(std::vector<ShapePtr> components, const VectorView& log_masses);

  Index size() const { return std::ssize(shapes); }
  const Shape& front() const { return *shapes.front(); }
  Shares at(const MatrixView& points) const;

  // A step holds one step for each shape and then, for a mixture, the changes of the log weights.
  // Each is in units of `step_unit`, since a light component moves the KL little.
  Index step_size() const;
  double step_unit(Index component) const;
  Vector shape_step(const VectorView& step, Index component) const;
  std::optional<Candidate> moved(const VectorView& step) const;
};

}  // namespace divfit::reverse_kl
