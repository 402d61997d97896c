// The negative ELBO on fixed draws, Σₖ wₖ meanᵢ [log q − log p](meanₖ ± Aₖ zᵢ), as a function of a
// step from a centre. It keeps the best q that it has seen, with the model's values there.
#pragma once

#include <vector>

#include "solvers/posterior/candidate.hpp"
#include "solvers/posterior/noise.hpp"
#include "solvers/posterior/problem.hpp"

namespace divfit::reverse_kl {

class FixedDrawObjective {
 public:
  // Shrinks any component of which the model rejects many draws, until it accepts them.
  FixedDrawObjective(Problem& problem, Candidate start, Noise noise);

  double operator()(const VectorView& step, VectorOut gradient);
  // Makes the best q the centre, and so whitens by it. The model is not called.
  void recentre();

  const Candidate& best() const { return best_; }
  // +inf if no usable start was found.
  double best_cost() const { return best_cost_; }
  // What a Newton step from the best q would gain, if the posterior were near q.
  double predicted_gain() const { return 0.5 * best_gradient_.squaredNorm(); }
  // The variance of log p − log q at the draws of the best q's first component.
  double misfit() const;
  // The largest coordinate of the step from the centre to the best q.
  double distance_moved() const { return best_step_.lpNorm<Eigen::Infinity>(); }

 private:
  // The model at one component's draws.
  struct Batch {
    Matrix points;
    Vector log_p;
    Matrix gradients;
    // The weight of the draws that the model rejected.
    double rejected = 0;
    bool has_accepted = true;
  };

  Batch evaluate(const Shape& shape);
  Batch evaluate_accepted(ShapePtr& shape);
  Batch filled(Batch batch, Index component) const;
  double cost_of(const Candidate& q, const std::vector<Batch>& batches, const VectorView& step,
                 VectorOut gradient) const;
  double component_cost(const Candidate& q, Index component, const Batch& batch,
                        const VectorView& step, VectorOut gradient) const;
  void add_slope(const Candidate& q, Index component, const Slope& slope, const VectorView& step,
                 VectorOut gradient) const;

  Problem& problem_;
  Noise noise_;
  Candidate centre_;
  // For each component: the model at the centre's draws, and the weight that it may reject.
  std::vector<Vector> centre_log_p_;
  std::vector<double> most_rejected_;

  Candidate best_;
  std::vector<Batch> best_batches_;
  Vector best_step_;
  Vector best_gradient_;
  double best_cost_ = infinity;
};

}  // namespace divfit::reverse_kl
