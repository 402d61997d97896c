// Hamiltonian Monte Carlo moves for many particles at once, on proposal^(1 − β) posterior^β. Each
// particle takes its metric from a component of the proposal near it, so that modes and parts of a
// funnel with different scales all mix.
#pragma once

#include <vector>

#include "lib/sampling/proposal.hpp"
#include "lib/targets/evaluator.hpp"

namespace divfit {

// One particle in each row.
struct Particles {
  Matrix points;
  Vector log_target;
  Matrix target_gradients;
  Vector log_proposal;
  Matrix proposal_gradients;
  Matrix shares;  // of the proposal's components

  Particles select(const std::vector<Index>& rows) const;
};

class HamiltonianMoves {
 public:
  // Every component must be diagonal or full, with no flare.
  HamiltonianMoves(Evaluator& evaluator, const Proposal& proposal);

  Particles evaluate(Matrix points) const;
  // One trajectory for each particle. The step size then adapts to the share that was accepted.
  void move(Particles& particles, double beta, Random& random);

 private:
  // Applies `map` of each row's own component to the row.
  Matrix by_component(const std::vector<std::vector<Index>>& members, const Matrix& rows,
                      Matrix (Whitening::*map)(const MatrixView&) const) const;

  Evaluator& evaluator_;
  const Proposal& proposal_;
  std::vector<Whitening> metrics_;
  std::vector<Whitening> inverse_metrics_;
  double step_size_;
};

}  // namespace divfit
