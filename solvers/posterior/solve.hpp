// The reverse-KL solver: the Gaussian, or mixture of Gaussians, with the highest ELBO.
#pragma once

#include <optional>
#include <vector>

#include "lib/sampling/mode.hpp"
#include "solvers/posterior/descent.hpp"
#include "solvers/posterior/form.hpp"

namespace divfit::reverse_kl {

// Each begins at `start` if there is one, else at the modes and the origin.
Solution solve_gaussian(Problem& problem, const Form& form, const std::vector<Mode>& modes,
                        const std::optional<AnyDistribution>& start);

// Without a number of components, they are added for as long as each raises the ELBO.
Solution solve_mixture(Problem& problem, const Form& form, std::optional<Index> components,
                       const std::vector<Mode>& modes, const std::optional<AnyDistribution>& start);

// `distribution` if it is a Gaussian, else the Gaussian with its moments.
Gaussian as_gaussian(const Distribution& distribution, const Form& form);

// A Mixture, of however many components.
AnyDistribution as_mixture(const Candidate& q);

}  // namespace divfit::reverse_kl
