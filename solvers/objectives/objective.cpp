#include "solvers/objectives/objective.hpp"

#include "divfit/distributions/mixture.hpp"
#include "divfit/divergences/f_divergence.hpp"
#include "divfit/divergences/kl.hpp"
#include "divfit/divergences/mmd.hpp"
#include "divfit/divergences/wasserstein.hpp"
#include "lib/distributions/conversions.hpp"
#include "lib/nodes/integer_groups.hpp"
#include "solvers/objectives/gaussian_objectives.hpp"
#include "solvers/objectives/likelihood.hpp"
#include "solvers/objectives/node_objective.hpp"

namespace divfit {

std::unique_ptr<Objective> make_objective(const Distribution& target, const Divergence& divergence,
                                          const Distribution& example, Effort effort,
                                          std::uint64_t seed) {
  if (auto short_cut = gaussian_objective(target, divergence, example, effort, seed))
    return short_cut;
  if (const auto* wasserstein = dynamic_cast<const Wasserstein*>(&divergence)) {
    return node_objective(transport_cost(target, wasserstein->order(), effort, seed));
  }
  if (const auto* mmd = dynamic_cast<const Mmd*>(&divergence)) {
    return node_objective(kernel_cost(target, *mmd, effort, seed));
  }
  if (target.kind() == Kind::sampled) return likelihood_objective(target, example, effort, seed);
  // A likelihood needs only the table's own values, however many integers the member spreads over.
  if (dynamic_cast<const Table*>(&target) && dynamic_cast<const ForwardKl*>(&divergence) &&
      std::ranges::any_of(parts_of(example), spans_many_integers, &WeightedPart::distribution))
    return likelihood_objective(as_samples(target.atoms()), example, Effort::fine, seed);
  return node_objective(f_cost(target, dynamic_cast<const FDivergence&>(divergence), effort, seed));
}

}  // namespace divfit
