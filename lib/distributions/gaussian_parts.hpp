// Gaussians and their mixtures, for which many divergences have a short cut.
#pragma once

#include <algorithm>

#include "divfit/distributions/gaussian.hpp"
#include "divfit/distributions/mixture.hpp"

namespace divfit {

inline bool is_made_of_gaussians(const Distribution& distribution) {
  const auto* mixture = dynamic_cast<const Mixture*>(&distribution);
  if (!mixture) return dynamic_cast<const Gaussian*>(&distribution) != nullptr;
  return std::ranges::all_of(mixture->components(), [](const AnyDistribution& part) {
    return part.get_if<Gaussian>() != nullptr;
  });
}

}  // namespace divfit
