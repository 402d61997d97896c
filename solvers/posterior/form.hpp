// The form of covariance that a fit asks for, and the way to it from any other Gaussian.
#pragma once

#include "divfit/core/random.hpp"
#include "solvers/posterior/shape.hpp"

namespace divfit::reverse_kl {

struct Form {
  bool dense = false;
  // If not dense: the columns beside the diagonal, and whether that is a multiple of the identity.
  Index rank = 0;
  bool isotropic = false;

  bool operator==(const Form&) const = default;

  // Rotating the columns changes nothing, so their angles are not counted.
  Index parameter_count(Index dimension) const {
    if (dense) return dimension * (dimension + 3) / 2;
    return dimension + (isotropic ? 1 : dimension) + rank * dimension - rank * (rank - 1) / 2;
  }
};

// The member of `form` that is about nearest to `gaussian` in reverse KL.
ShapePtr shape_near(const Gaussian& gaussian, const Form& form, Random& random);

}  // namespace divfit::reverse_kl
