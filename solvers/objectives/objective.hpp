// A divergence from a fixed target, as a deterministic function of a family's member. An objective
// only says how the cost pulls on the log density at some points; the member turns that into a
// gradient, so neither knows the other.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "divfit/divergences/divergence.hpp"
#include "divfit/families/family.hpp"

namespace divfit {

// Rough objectives rank starting points; a fine one finishes the fit.
enum class Effort { rough, fine };

struct ObjectiveTraits {
  // A gain in cost that is too small to matter.
  double tolerance = 1e-14;
  // Whether a perfect fit costs 0.
  bool reaches_zero = true;
  // Whether the optimum may lie on a kink, where the gradient is not 0.
  bool has_kinks = false;
};

class Objective {
 public:
  virtual ~Objective() = default;

  // Prepares for members near `anchor`, whose movable faces are `faces`.
  virtual void recentre(const Distribution& /*anchor*/, const std::vector<Knot>& /*faces*/) {}
  // An increasing function of the divergence, of order 1. Adds its gradient unless that is empty.
  virtual double evaluate(const Member& member, VectorOut gradient) = 0;
  virtual ObjectiveTraits traits() const = 0;
  // Whether recentring changes the cost slightly, so that an optimum needs confirming.
  virtual bool follows_anchor() const { return false; }
  // Whether the last member evaluated had moved too far from the anchor to be scored well.
  virtual bool has_drifted() const { return false; }
};

// `example` is any member of the family. The target and the divergence must outlive the objective.
std::unique_ptr<Objective> make_objective(const Distribution& target, const Divergence& divergence,
                                          const Distribution& example, Effort effort,
                                          std::uint64_t seed);

}  // namespace divfit
