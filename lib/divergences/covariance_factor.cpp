#include "lib/divergences/covariance_factor.hpp"

#include "divfit/core/limits.hpp"
#include "divfit/distributions/gaussian.hpp"
#include "divfit/distributions/uniform.hpp"
#include "lib/core/checks.hpp"
#include "lib/distributions/argument_checks.hpp"
#include "lib/numerics/linear_algebra.hpp"

namespace divfit {

Matrix covariance_factor(std::string_view argument, const MatrixView& covariance, Index dimension) {
  require_count("the dimension of a dense covariance", dimension, 1, limits::dense_dimension);
  require_covariance(argument, covariance, dimension);
  if (auto factor = semidefinite_factor(covariance)) return *std::move(factor);
  reject("{} has a negative eigenvalue, but must be positive semi-definite", argument);
}

Vector finite_mean(std::string_view measure, const Distribution& distribution) {
  Vector mean = distribution.mean();
  if (!mean.allFinite() ||
      (distribution.kind() != Kind::sampled && !distribution.variances().allFinite())) {
    reject("{} needs a finite mean and variance, which {} lacks: use wasserstein or mmd", measure,
           distribution.describe());
  }
  return mean;
}

bool is_uncorrelated(const Distribution& distribution) {
  const auto* normal = dynamic_cast<const Gaussian*>(&distribution);
  return distribution.dimension() == 1 || dynamic_cast<const Uniform*>(&distribution) ||
         (normal && normal->form() == Gaussian::Form::diagonal);
}

}  // namespace divfit
