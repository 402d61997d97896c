// A posterior whose likelihood is a sum over ranks, each of which holds only its own data.
#pragma once

#include "divfit/shards/ranks.hpp"
#include "divfit/targets/posterior.hpp"

namespace divfit {

// `own` is the prior plus this rank's part of the log likelihood. `ranks` must outlive the result.
Posterior sharded_posterior(Posterior prior, Posterior own, const Ranks& ranks);

template <ModelFunction Prior, ModelFunction Likelihood>
Posterior sharded_posterior(const Parameters& parameters, const Prior& log_prior,
                            Likelihood own_log_likelihood, const Ranks& ranks,
                            const ModelOptions& options = {}) {
  return sharded_posterior(Posterior(parameters, log_prior),
                           Posterior(parameters, log_prior, std::move(own_log_likelihood), options),
                           ranks);
}

}  // namespace divfit
