// The evidence from a user's posterior draws, by Meng and Wong's (1996) optimal bridge. Half the
// draws fit the proposal, and the other half enter the estimate.
#pragma once

#include "lib/elbo/importance_pool.hpp"

namespace divfit {

struct BridgeResult {
  Mean log_evidence;
  // The mean of log(target / q) over the draws: KL(posterior‖q) plus the log evidence.
  Mean mean_log_ratio;
  double effective_size = 0;
};

// `draws` may be correlated, as from a Markov chain. Throws if the density rejects one.
BridgeResult bridge_sample(Evaluator& evaluator, const Approximation& q, Proposal proposal,
                           const Matrix& draws, Random& random);

}  // namespace divfit
