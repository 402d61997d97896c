// Weighted nodes on which distributions meet: ∫ g(x) dx ≈ Σ exp(log_volumes[i]) g(points.row(i))
// for any g built from their densities.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "divfit/distributions/distribution.hpp"

namespace divfit {

enum class Rule { exact_sum, quadrature, quasi_random };

struct Nodes {
  Matrix points;       // ascending in one dimension
  Vector log_volumes;  // 0 for a sum over atoms
  Rule rule = Rule::exact_sum;

  // The mass that a distribution puts on each node.
  Vector masses(const Distribution& distribution) const;
};

std::string method_name(Rule rule);

// Nodes wherever any of the distributions, all discrete or all continuous, has mass: their atoms;
// Gauss–Legendre panels between their landmarks in one or two dimensions; scrambled Sobol points
// from each above that. Each step of `resolution`, from 0, doubles the nodes (along each axis for
// quadrature). Only quasi-random nodes depend on the seed, so an error estimate compares
// resolutions for quadrature and seeds for those.
Nodes cover(const std::vector<const Distribution*>& distributions, int resolution,
            std::uint64_t seed);

// About `count` scrambled Sobol points, shared between the parts of continuous distributions.
Nodes quasi_random_cover(const std::vector<const Distribution*>& distributions, Index count,
                         std::uint64_t seed);

// A distribution that cannot be drawn from exactly, whose nodes are placed by a similar one.
class Guided {
 public:
  virtual ~Guided() = default;
  virtual const Distribution& guide() const = 0;
};

// The integral that `sum` approximates on such nodes, refined until it settles, with its error.
Estimate integrate(const std::vector<const Distribution*>& distributions, std::uint64_t seed,
                   const std::function<double(const Nodes&)>& sum);

}  // namespace divfit
