// The Kullback–Leibler divergence in each direction: KL(p‖q) = ∫ p log(p/q).
#pragma once

#include "divfit/divergences/alpha_divergence.hpp"

namespace divfit {

// KL(p‖q). A fit covers all of the target's mass.
class ForwardKl final : public AlphaDivergence {
 public:
  ForwardKl() : AlphaDivergence(1) {}
  std::string name() const override { return "forward-kl"; }
  double information_power() const override { return 1; }
};

// KL(q‖p). A fit keeps to where the target has mass.
class ReverseKl final : public AlphaDivergence {
 public:
  ReverseKl() : AlphaDivergence(0) {}
  std::string name() const override { return "reverse-kl"; }
  double information_power() const override { return 1; }
};

inline Estimate kl(const Distribution& p, const Distribution& q,
                   const MeasureOptions& options = {}) {
  return measure(p, q, ForwardKl{}, options);
}

}  // namespace divfit
