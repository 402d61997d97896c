// The fixed draws that make the ELBO an ordinary function.
#pragma once

#include "divfit/core/random.hpp"
#include "solvers/posterior/shape.hpp"

namespace divfit::reverse_kl {

// Weighted rows that stand for the standard normal. Each is used with both signs.
struct Noise {
  Matrix rows;
  // One for each row of `antithetic_points`. They sum to 1.
  Vector weights;

  Index pairs() const { return rows.rows(); }
};

// The fewest pairs that `fixed_noise` may be asked for.
Index fewest_pairs(const Shape& shape);

// Given enough pairs, the second moments are exactly the identity, so that the ELBO of a Gaussian
// target is exact. With fewer, that holds for the variances and for every product with a low-rank
// column.
Noise fixed_noise(const Shape& shape, Index pairs, Random& random);

struct MeanAndVariance {
  double mean;
  double variance;
};

// Of the values other than −inf, which marks a draw that the model rejected.
MeanAndVariance accepted_moments(const VectorView& values, const VectorView& weights);

// The rows mean + A z, then the rows mean − A z.
Matrix antithetic_points(const Shape& shape, const MatrixView& noise);

}  // namespace divfit::reverse_kl
