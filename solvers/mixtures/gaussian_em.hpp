// Expectation–maximisation for a mixture of Gaussians on weighted rows.
#pragma once

#include <vector>

#include "divfit/distributions/gaussian.hpp"
#include "divfit/distributions/mixture.hpp"
#include "divfit/distributions/samples.hpp"
#include "divfit/families/gaussian_family.hpp"
#include "lib/numerics/moments.hpp"

namespace divfit {

struct EmState {
  Mixture mixture;
  // The mean log density of the rows, before the last step.
  double log_likelihood = -infinity;
  // Whether the floor holds some component.
  bool is_floored = false;
};

class GaussianEm {
 public:
  // `form` is isotropic, diagonal or full. No SD falls below `floor`.
  GaussianEm(Samples samples, Covariance form, Vector floor);

  // Each column of `split` holds the weights of one component's rows.
  EmState from_split(const Matrix& split) const;
  EmState step(const Mixture& mixture) const;
  // Each component's share of each row's weight, in columns.
  Matrix split_by(const Mixture& mixture) const;

 private:
  struct Sums;
  EmState maximise(const Sums& sums, const std::vector<Vector>& centres) const;

  Samples samples_;
  Covariance form_;
  Vector floor_;
};

}  // namespace divfit
