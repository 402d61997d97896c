// Fit a family to a target under a divergence, and rank several fits.
#pragma once

#include <iosfwd>
#include <variant>
#include <vector>

#include "divfit/divergences/divergence.hpp"
#include "divfit/divergences/kl.hpp"
#include "divfit/families/family.hpp"
#include "divfit/fit/options.hpp"
#include "divfit/fit/result.hpp"

namespace divfit {

// The member of `family` nearest `target`, which is a table, samples or any distribution. Forward
// KL is KL(target‖fit). A combination with no meaning throws before any work.
Fit fit(const Distribution& target, const Family& family,
        const Divergence& divergence = ForwardKl{}, const FitOptions& options = {});

// A family to fit, or a distribution to score as it is.
using Candidate = std::variant<AnyFamily, AnyDistribution>;

// Best first.
std::vector<Fit> compare(const Distribution& target, const std::vector<Candidate>& candidates,
                         const Divergence& divergence = ForwardKl{},
                         const FitOptions& options = {});

// One aligned line for each fit.
std::ostream& operator<<(std::ostream& out, const std::vector<Fit>& ranking);

}  // namespace divfit
