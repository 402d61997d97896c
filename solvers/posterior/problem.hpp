// What the parts of one fit to a posterior share: the model, the budget and the random numbers.
#pragma once

#include "divfit/core/random.hpp"
#include "lib/targets/evaluator.hpp"
#include "solvers/minimiser/budget.hpp"

namespace divfit::reverse_kl {

struct Problem {
  Evaluator& evaluator;
  Budget& budget;
  Random random;

  Index dimension() const { return evaluator.dimension(); }

  // The ELBO, in nats, that the fixed draws may lose. Past a hundred dimensions it allows the same
  // for each one, which is an error of about 0.03 SD in every mean.
  double tolerance(Index components = 1) const {
    const auto size = static_cast<double>(dimension());
    return 0.5 * static_cast<double>(1 + components) *
           std::max(std::min(0.002 * size, 0.0125), 5e-4 * (size - 75));
  }

  Vector log_densities(const MatrixView& points) {
    budget.count_evaluations(points.rows());
    return evaluator.log_densities(points);
  }

  Vector log_densities(const MatrixView& points, Matrix& gradients) {
    budget.count_evaluations(points.rows());
    gradients.resize(points.rows(), points.cols());
    return evaluator.log_densities(points, gradients);
  }
};

}  // namespace divfit::reverse_kl
