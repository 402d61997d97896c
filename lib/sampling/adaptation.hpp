// Moves a proposal towards the posterior by EM on weighted draws, as in population Monte Carlo
// (Cappé, Douc, Guillin, Marin and Robert 2008), splitting the components that fit worst.
#pragma once

#include "lib/sampling/proposal.hpp"
#include "lib/targets/evaluator.hpp"

namespace divfit {

struct TrainingDraws {
  Matrix points;
  // Weights that make the points stand for the old proposal, and what must be added to them to
  // make them stand for the posterior. Both are logarithms, and 0 for plain posterior draws.
  Vector log_base_weights;
  Vector log_ratios;
};

struct Freedom {
  bool may_split = false;
  bool may_flare = true;
};

// Where the weights are too uneven to learn from, a component moves only part of the way.
Proposal adapt(Proposal proposal, const TrainingDraws& draws, const Freedom& freedom);

// A flare of `frame`, fitted to the density's gradients at fresh draws of `source`; or `rival`, if
// that fits those draws better. In many dimensions it needs far fewer draws than weights alone do.
TComponent adapt_to_slopes(Evaluator& evaluator, const Gaussian& frame, const TComponent& source,
                           TComponent rival, Random& random);

// Several rounds of `adapt`, on equally weighted draws of the posterior.
Proposal adapt_to_draws(Proposal proposal, const MatrixView& points, bool may_flare);

}  // namespace divfit
