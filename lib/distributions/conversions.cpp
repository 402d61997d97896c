#include "lib/distributions/conversions.hpp"

namespace divfit {

Table as_table(const Distribution& distribution) {
  if (const auto* table = dynamic_cast<const Table*>(&distribution)) return *table;
  if (const auto* samples = dynamic_cast<const Samples*>(&distribution)) return samples->to_table();
  const Atoms atoms = distribution.atoms();
  return Table::from_logits(distribution.log_densities(atoms.points)).on(atoms.points.col(0));
}

Samples as_samples(Atoms atoms) { return {std::move(atoms.points), std::move(atoms.masses)}; }

double effective_rows(const Samples& samples) {
  return samples.sample_size().value_or(1 / samples.weights().squaredNorm());
}

}  // namespace divfit
