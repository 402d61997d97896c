// A member's log density at some points, with each component's share of it.
#pragma once

#include <vector>

#include "divfit/families/family.hpp"

namespace divfit {

// The components of a mixture, those without weight too, or else the distribution itself.
struct Components {
  explicit Components(const Distribution& distribution);

  Vector weights;
  std::vector<const Distribution*> parts;
};

struct Shares {
  // Runs on the calling thread.
  Shares(const Components& components, const MatrixView& points);

  // Adds Σ pulls[i] ∇ log q(points.row(i)) to the gradient.
  void add_score(const Member& member, const MatrixView& points, const VectorView& pulls,
                 VectorOut gradient) const;

  Vector log_densities;
  // A column for each component; empty if there is only one.
  Matrix by_part;
};

// Rows for each parallel task: enough to outweigh the work that each component does once.
Index rows_per_block(Index dimension);

}  // namespace divfit
