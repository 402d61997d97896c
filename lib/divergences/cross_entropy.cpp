#include "divfit/divergences/cross_entropy.hpp"

#include <cmath>

#include "divfit/distributions/samples.hpp"
#include "divfit/divergences/kl.hpp"
#include "lib/core/checks.hpp"
#include "lib/core/parallel.hpp"
#include "lib/divergences/density_pair.hpp"
#include "lib/kernels/elementwise.hpp"
#include "lib/numerics/moments.hpp"

namespace divfit {
namespace {

double table_entropy(const Table& table) {
  const Vector& masses = table.probabilities();
  const Vector given_logs = table.has_logits() ? table.log_probabilities() : Vector();
  return 0 - sum_blocks(masses.size(), 4096, [&](Index begin, Index size) {
           Vector logs(size);
           if (table.has_logits()) {
             logs = given_logs.segment(begin, size);
           } else {
             kernels::log(&masses[begin], size, logs.data());
           }
           // The floor only turns 0 × −inf into 0.
           return masses.segment(begin, size).dot(logs.cwiseMax(-1000));
         });
}

double mean_surprise(const MatrixView& points, const VectorView& masses, const Distribution& q) {
  return 0 - weighted_sum(masses, q.log_densities(points));
}

// As a measure that ignores q, entropy shares the handling of units and threads.
class Entropy final : public Divergence {
 public:
  std::string name() const override { return "entropy"; }
  double information_power() const override { return 1; }
  Estimate between(const Distribution& p, const Distribution& /*q*/,
                   const MeasureOptions& /*options*/) const override {
    const std::optional<Table> counted = p.kind() == Kind::sampled ? tabulate(p, p) : std::nullopt;
    const Table* table = counted ? &*counted : dynamic_cast<const Table*>(&p);
    return table ? Estimate{table_entropy(*table), 0, "exact sum"} : p.entropy();
  }
};

}  // namespace

Estimate CrossEntropy::between(const Distribution& p, const Distribution& q,
                               const MeasureOptions& options) const {
  const auto* samples = dynamic_cast<const Samples*>(&p);
  if (samples && q.kind() != Kind::sampled) {
    return {mean_surprise(samples->points(), samples->weights(), q), 0, "exact sum"};
  }
  if (p.kind() != Kind::continuous && q.kind() == Kind::continuous) {
    const Atoms atoms = p.atoms();
    return {mean_surprise(atoms.points, atoms.masses, q), 0, "exact sum"};
  }
  if (p.kind() == Kind::sampled || q.kind() == Kind::sampled) {
    const DensityPair tables(p, q, *this, options.seed);
    return between(tables.p(), tables.q(), options);
  }
  Estimate result = ForwardKl{}.between(p, q, options);
  if (std::isinf(result.value)) return result;
  const Estimate own = Entropy{}.between(p, p, options);
  result.value += own.value;
  if (own.error > result.error) result.method = own.method;
  result.error += own.error;
  return result;
}

Estimate entropy(const Distribution& p, const MeasureOptions& options) {
  return measure(p, p, Entropy{}, options);
}

}  // namespace divfit
