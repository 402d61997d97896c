// Sliced Wasserstein for one Gaussian. Both sides' quantile functions are averaged over the same
// bands.
#include "lib/core/parallel.hpp"
#include "lib/numerics/linear_algebra.hpp"
#include "lib/transport/bands.hpp"
#include "solvers/objectives/histogram_transport.hpp"
#include "solvers/objectives/slices.hpp"

namespace divfit {
namespace {

class SlicedGaussian final : public Objective {
 public:
  SlicedGaussian(const Distribution& target, Slices slices, double order, Effort effort)
      : slices_(std::move(slices)),
        ground_{order},
        normal_(normal_bands(effort == Effort::rough  ? 32
                             : slices_.count() > 1024 ? 64
                                                      : 256)) {
    if (const auto* gaussian = dynamic_cast<const Gaussian*>(&target)) {
      quantiles_ = multiply_a_bt(normal_.values, slices_.shadow_of(*gaussian).sds);
      return;
    }
    const Vector levels = band_levels(normal_.values.size());
    quantiles_.resize(normal_.values.size(), slices_.count());
    slices_.visit_target(
        [&](Index s, const SortedAtoms& atoms) { quantiles_.col(s) = band_means(atoms, levels); });
  }

  double evaluate(const Member& member, VectorOut gradient) override {
    const auto& q = member.distribution.as<Gaussian>();
    const Slices::Shadow shadow = slices_.shadow_of(q);
    Vector by_means = Vector::Zero(slices_.count());
    Vector by_sds = Vector::Zero(slices_.count());
    const double cost = sum_blocks(slices_.count(), 64, [&](Index begin, Index size) {
      double sum = 0;
      for (Index s = begin; s < begin + size; ++s) {
        for (Index band = 0; band < normal_.masses.size(); ++band) {
          const double gap =
              shadow.means[s] + shadow.sds[s] * normal_.values[band] - quantiles_(band, s);
          const double pull = normal_.masses[band] * ground_.signed_power(gap);
          sum += pull * gap;
          by_means[s] += pull;
          by_sds[s] += pull * normal_.values[band];
        }
      }
      return sum;
    });
    const double factor = ground_.order / slices_.count();
    add_pull(member, 0, q.mean(), shadow.lower, shadow.pull(0, factor * by_means, factor * by_sds),
             gradient);
    return cost / slices_.count();
  }

  ObjectiveTraits traits() const override { return slices_.traits(ground_.order); }

 private:
  Slices slices_;
  GroundCost ground_;
  SortedAtoms normal_;
  Matrix quantiles_;
};

}  // namespace

std::unique_ptr<Objective> sliced_gaussian_objective(const Distribution& target, Slices slices,
                                                     double order, Effort effort) {
  return std::make_unique<SlicedGaussian>(target, std::move(slices), order, effort);
}

}  // namespace divfit
