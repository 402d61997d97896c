// The q under assessment, seen in a model's unconstrained coordinates whichever scale it is on.
#pragma once

#include <vector>

#include "divfit/distributions/gaussian.hpp"
#include "divfit/targets/model.hpp"

namespace divfit {

class Approximation {
 public:
  // q is a distribution of the values of `user_scale` if that is given, else of the coordinates.
  // Both must outlive this.
  Approximation(const Distribution& q, const Model* user_scale = nullptr)
      : q_(q), user_scale_(user_scale) {}

  Index dimension() const { return q_.dimension(); }
  // Quasi-random for Gaussians. Draws that break the model's constraints are left out.
  Matrix draw(Index count, Random& random) const;
  Vector log_densities(const MatrixView& points) const;
  // A Gaussian in the place and shape of each of q's components.
  std::vector<Gaussian> outlines(Random& random) const;

 private:
  Matrix to_coordinates(Matrix values) const;

  const Distribution& q_;
  const Model* user_scale_;
};

}  // namespace divfit
