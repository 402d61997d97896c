// The heavy-tailed proposal behind every sampled estimate of the evidence: a mixture of
// multivariate Student-t distributions.
#pragma once

#include <optional>
#include <vector>

#include "divfit/distributions/gaussian.hpp"
#include "lib/sampling/flare.hpp"
#include "lib/sampling/mode.hpp"

namespace divfit {

struct TComponent {
  Gaussian shape;  // its centre and scale matrix
  double degrees = 4;
  double weight = 1;
  // It stands on one of several modes, and is kept until that mode's mass has been measured.
  bool is_anchored = false;
  // If there is one, `shape` lies in its straightened coordinates.
  std::optional<Flare> flare;

  // To and from coordinates in which it is a standard t distribution.
  Matrix to_standard(const MatrixView& points) const;
  Matrix from_standard(const MatrixView& z) const;
  // Without the weight.
  Vector log_densities(const MatrixView& points) const;
};

// The weights sum to 1.
using Proposal = std::vector<TComponent>;

// Of the standard t distribution, at points with these squared lengths.
Vector standard_t_log_densities(const VectorView& distances, double degrees, double dimension);

Gaussian laplace_gaussian(const Mode& mode);

// Equal weights on the shapes.
Proposal proposal_over(const std::vector<Gaussian>& shapes, double degrees);

// Quasi-random, with each component's share of the draws fixed to within one.
Matrix draw_from(const Proposal& proposal, Index count, Random& random);

struct Membership {
  Vector log_densities;  // of the mixture at each point
  Matrix shares;         // of each component, one in each column, in that density
};
Membership membership(const Proposal& proposal, const MatrixView& points);

}  // namespace divfit
