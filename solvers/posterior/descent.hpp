// Maximises the ELBO from a given q: L-BFGS in whitened coordinates on fixed draws, then again on
// more, fresh draws for as long as those disagree with the last.
#pragma once

#include <optional>

#include "solvers/posterior/candidate.hpp"
#include "solvers/posterior/problem.hpp"

namespace divfit::reverse_kl {

struct Solution {
  Candidate q;
  // On the fixed draws, so a little too high. −inf if q could not be evaluated.
  double elbo = -infinity;
  Index pairs = 0;
  // Why q is not an optimum. A spent budget is recorded in the budget instead.
  std::optional<Stop> failure;
  // After `refine`: an estimate of the ELBO lost by fitting to so few draws.
  double loss = 0;

  bool is_improper() const { return failure && failure->status == Status::no_finite_optimum; }
};

// Whether the density never falls away from the mean, along `heading` or an axis of `shape`.
bool leads_nowhere(Problem& problem, const Shape& shape, const VectorView& heading);

// The optimum on the fewest draws that determine it.
Solution rough_fit(Problem& problem, Candidate start);

// The first fit from a q that may be nearly right, on enough draws not to make it worse.
Solution warm_fit(Problem& problem, const Candidate& start);

// Adds draws until the ELBO that they lose is within the problem's tolerance.
Solution refine(Problem& problem, Solution rough);

}  // namespace divfit::reverse_kl
