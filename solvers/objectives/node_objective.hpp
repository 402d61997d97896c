// The general path. A member becomes masses on a set of nodes, and each kind of divergence is a
// cost of those masses. The masses are divided by their sum, which cancels most of the nodes'
// error.
#pragma once

#include <memory>

#include "divfit/divergences/f_divergence.hpp"
#include "divfit/divergences/mmd.hpp"
#include "lib/nodes/nodes.hpp"
#include "solvers/objectives/objective.hpp"

namespace divfit {

class MassCost {
 public:
  virtual ~MassCost() = default;

  virtual Nodes nodes_for(const Distribution& member) const = 0;
  // Prepares for masses on these nodes, which then stay alive and unchanged.
  virtual void place(const Nodes& nodes) = 0;
  // The cost, and its derivative in each log mass.
  virtual double evaluate(const Vector& log_masses, const Vector& masses, Vector& slopes) = 0;
  // What the cost owes to `share` of one very light node's mass.
  virtual double cost_of_share(Index /*node*/, double /*log_mass*/, double slope,
                               double share) const {
    return slope * share;
  }
  virtual ObjectiveTraits traits() const = 0;
};

std::unique_ptr<MassCost> f_cost(const Distribution& target, const FDivergence& divergence,
                                 Effort effort, std::uint64_t seed);
std::unique_ptr<MassCost> transport_cost(const Distribution& target, double order, Effort effort,
                                         std::uint64_t seed);
std::unique_ptr<MassCost> kernel_cost(const Distribution& target, const Mmd& mmd, Effort effort,
                                      std::uint64_t seed);

std::unique_ptr<Objective> node_objective(std::unique_ptr<MassCost> cost);

// About how large MMD² gets for this target, under the kernel exp(−γ‖x − y‖²).
double mmd_scale(const Distribution& target, double gamma);

}  // namespace divfit
