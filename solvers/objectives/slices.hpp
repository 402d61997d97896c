// Sliced Wasserstein: the mean, over directions, of transport along each.
#pragma once

#include "divfit/distributions/gaussian.hpp"
#include "lib/transport/sorted_atoms.hpp"
#include "solvers/objectives/gaussian_pull.hpp"
#include "solvers/objectives/objective.hpp"

namespace divfit {

// Unit vectors in the columns, spread evenly. One dimension has only one.
Matrix even_directions(Index dimension, Index count, std::uint64_t seed);

// The slices on which Gaussians are fitted: through the target's centre, in units of its spread.
class Slices {
 public:
  // A Gaussian's every slice is a Gaussian, so it needs no nodes.
  struct Shadow {
    Matrix lower;
    Matrix whitened;  // the directions, in the Gaussian's own coordinates
    Vector means;
    Vector sds;

    GaussianPull pull(double log_weight, const Vector& by_means, const Vector& by_sds) const;
  };

  // `example` is any member of the family.
  Slices(const Distribution& target, const Distribution& example, Effort effort,
         std::uint64_t seed);

  Index count() const { return directions_.cols(); }
  Shadow shadow_of(const Gaussian& gaussian) const;
  // Visits each slice of the target's points, from several threads.
  void visit_target(const std::function<void(Index, const SortedAtoms&)>& visit) const;
  ObjectiveTraits traits(double order) const;

 private:
  const Distribution& target_;
  Effort effort_;
  std::uint64_t seed_;
  Vector centre_;
  Matrix directions_;
};

std::unique_ptr<Objective> sliced_gaussian_objective(const Distribution& target, Slices slices,
                                                     double order, Effort effort);
std::unique_ptr<Objective> sliced_mixture_objective(const Distribution& target, Slices slices,
                                                    double order, Effort effort);

}  // namespace divfit
