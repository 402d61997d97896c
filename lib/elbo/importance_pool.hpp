// Draws from q and from a heavy-tailed proposal, weighted as if they all came from one mixture of
// the two (Owen and Zhou 2000). Each then serves both the ELBO and the evidence.
#pragma once

#include <optional>

#include "divfit/elbo/weighted_draws.hpp"
#include "lib/elbo/approximation.hpp"
#include "lib/sampling/adaptation.hpp"
#include "lib/targets/evaluator.hpp"

namespace divfit {

struct Mean {
  double value = 0;
  double error = 0;
};

struct PoolEstimates {
  // Of q restricted to where the density can be evaluated, which leaves out `rejected_share`.
  Mean elbo;
  double rejected_share = 0;
  Mean log_evidence;
  // The two errors are correlated, so this is less than their sum.
  double gap_error = 0;
  std::optional<double> k_hat;
  bool has_safe_tail = false;
  Vector weights;  // smoothed, summing to 1; all 0 if no draw could be evaluated
  double effective_size = 0;
};

class ImportancePool {
 public:
  ImportancePool(Evaluator& evaluator, const Approximation& q, Proposal proposal)
      : evaluator_(evaluator), q_(q), proposal_(std::move(proposal)) {}

  void draw_from_q(Index count, Random& random);
  void draw_from_proposal(Index count, Random& random);
  // Discards every draw: a proposal fitted to them is too dense at them, which would bias them.
  void replace_proposal(Proposal proposal);

  Evaluator& evaluator() const { return evaluator_; }
  const Proposal& proposal() const { return proposal_; }
  Index q_count() const { return q_attempts_; }
  Index proposal_count() const { return of_proposal_.size(); }
  Index size() const { return of_q_.size() + of_proposal_.size(); }
  const Matrix& q_points() const { return of_q_.points; }
  // q's draws, then the proposal's.
  Matrix points() const;

  PoolEstimates estimate() const;
  // The median of log(posterior / proposal), which rises as the proposal improves.
  double median_log_ratio() const;
  TrainingDraws training_draws() const;
  // The expected log likelihood and KL(q‖prior), for a model with a prior.
  std::pair<Mean, Mean> elbo_terms() const;

 private:
  struct Draws {
    Matrix points;
    Vector log_target;
    Vector log_q;
    Vector log_proposal;

    Index size() const { return points.rows(); }
  };

  void add(Draws& to, const Matrix& points);
  Vector joined(Vector Draws::* member) const;
  // The log of the expected number of draws for each unit of volume.
  Vector log_intensities() const;
  // q / intensity at the draws that could be evaluated, else 0.
  Vector q_weights(const Vector& log_intensity) const;
  double covariance_of_sums(const Vector& a, const Vector& b) const;
  // Each draw's contribution to the error of a weighted mean, and the mean.
  std::pair<Vector, double> influences(const Vector& values, const Vector& weights) const;

  Evaluator& evaluator_;
  const Approximation& q_;
  Proposal proposal_;
  Draws of_q_;
  Draws of_proposal_;
  Index q_attempts_ = 0;
};

}  // namespace divfit
