#include "solvers/fit/pairing.hpp"

#include <cmath>

#include "divfit/distributions/samples.hpp"
#include "divfit/divergences/kl.hpp"
#include "divfit/divergences/mmd.hpp"
#include "divfit/divergences/renyi.hpp"
#include "divfit/divergences/wasserstein.hpp"
#include "divfit/families/categorical_family.hpp"
#include "divfit/families/mixture_family.hpp"
#include "divfit/shards/sharded_samples.hpp"
#include "lib/core/checks.hpp"
#include "lib/distributions/conversions.hpp"
#include "lib/divergences/embedding.hpp"
#include "solvers/families/members.hpp"
#include "solvers/objectives/likelihood.hpp"

namespace divfit {
namespace {

template <class Type>
bool is_a(const auto& value) {
  return dynamic_cast<const Type*>(&value) != nullptr;
}

bool is_free_table(const Family& family) {
  const auto* mixture = dynamic_cast<const MixtureFamily*>(&family);
  return is_a<CategoricalFamily>(mixture ? mixture->component() : family);
}

bool is_lost_in_rounding(const Distribution& density) {
  const Eigen::ArrayXd sds = density.variances().array().sqrt();
  return (sds > 0 && sds < 1e-14 * density.mean().array().abs()).any();
}

}  // namespace

Pairing::Pairing(const Distribution& target, const Divergence& divergence, Kind kind,
                 const std::string& name)
    : given_(target), asked_(divergence) {
  const auto* shards = dynamic_cast<const ShardedSamples*>(&target);
  const bool is_sampled = target.kind() == Kind::sampled;
  if (is_sampled && kind == Kind::discrete && target.dimension() == 1) {
    converted_ = shards ? shards->to_table() : as_table(target);
  } else if (shards && !is_a<ForwardKl>(divergence)) {
    reject("{} needs every row in one place, and these samples are sharded: use forward-kl",
           divergence.name());
  }
  if (const auto* mmd = dynamic_cast<const Mmd*>(&divergence))
    resolved_ = mmd->resolved(this->target());
  if (!is_a<FDivergence>(divergence) || this->target().kind() == kind || kind == Kind::sampled)
    return;

  if (kind == Kind::continuous && is_a<ForwardKl>(divergence) &&
      (is_sampled || is_a<Table>(target))) {
    if (!is_sampled) converted_ = as_samples(target.atoms());
  } else if (is_sampled && kind == Kind::continuous) {
    reject(
        "{} needs the target's density, and samples have none: smooth them with a kernel density "
        "first, or use forward-kl, wasserstein or mmd",
        divergence.name());
  } else if (!is_sampled) {
    reject(
        "{} is the same for every member, since the {} is {} and {} is not: use wasserstein or "
        "mmd, or a {} family",
        divergence.name(), target.name(), kind == Kind::discrete ? "continuous" : "discrete", name,
        kind == Kind::discrete ? "continuous" : "discrete");
  }
}

void Pairing::require_fit(const Family& family) const {
  const auto* renyi = dynamic_cast<const Renyi*>(&asked_);
  if (!(is_a<FDivergence>(asked_) || is_a<Wasserstein>(asked_) || is_a<Mmd>(asked_)) ||
      (renyi && (renyi->order() == 0 || renyi->order() == infinity))) {
    reject(
        "{} can be measured but not minimised: use forward-kl, reverse-kl, another f-divergence, "
        "wasserstein or mmd",
        asked_.name());
  }
  if (family.is_univariate() && given_.dimension() > 1) {
    reject(
        "{} has one dimension and the target has {}: use gaussian, uniform or a mixture of them, "
        "or choose one column",
        family.name(), given_.dimension());
  }
  if (given_.kind() == Kind::continuous && is_lost_in_rounding(given_)) {
    reject("{} is too narrow for the spacing of doubles at its mean: subtract the mean first",
           given_.describe());
  }
  if (is_free_table(family) && given_.kind() == Kind::continuous) {
    reject(
        "{} needs a target that lists its values, and the {} is continuous: use a histogram of it, "
        "or a continuous family",
        family.name(), given_.name());
  }
  if (family.kind() != Kind::discrete || is_free_table(family) || !is_a<FDivergence>(asked_))
    return;
  const auto* table = dynamic_cast<const Table*>(&target());
  for (Index i = 0; table && !table->is_indexed() && i < table->size(); ++i) {
    if (table->value(i) == std::floor(table->value(i)) || table->probabilities()[i] == 0) continue;
    reject(
        "{} lies on the integers, but the target has the value {}: use a continuous family, or "
        "wasserstein or mmd",
        family.name(), table->value(i));
  }
}

bool Pairing::is_likelihood() const {
  return is_a<ForwardKl>(asked_) && target().kind() == Kind::sampled;
}

Estimate Pairing::measure(const Distribution& member, std::uint64_t seed) const {
  require_size("each point of the candidate", member.dimension(), given_.dimension());
  // The target's term with itself would take far longer than the fit. Its noise is the same for
  // every member, and so changes no ranking.
  if (const auto* mmd = dynamic_cast<const Mmd*>(&divergence()))
    return mmd_within(target(), member, *mmd, {0x1p29, seed});
  if (!is_likelihood()) return divfit::measure(target(), member, divergence(), {.seed = seed});
  return {mean_negative_log_density(target(), member), 0,
          "cross-entropy, which is KL plus the data's unknown entropy"};
}

std::optional<double> Pairing::sample_size() const {
  if (const auto* samples = dynamic_cast<const Samples*>(&given_)) return samples->sample_size();
  if (const auto* shards = dynamic_cast<const ShardedSamples*>(&given_)) return shards->size();
  const auto* table = dynamic_cast<const Table*>(&given_);
  return table ? table->sample_size() : std::nullopt;
}

double Pairing::cross_entropy(const Distribution& member, const Estimate& value) const {
  if (is_likelihood()) return value.value;
  return target().kind() == Kind::sampled
             ? mean_negative_log_density(target(), member)
             : mean_negative_log_density(as_samples(target().atoms()), member);
}

}  // namespace divfit
