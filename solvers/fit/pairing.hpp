// Which targets, families and divergences go together, and how a fit's divergence is reported.
#pragma once

#include <optional>

#include "divfit/divergences/divergence.hpp"
#include "divfit/families/family.hpp"

namespace divfit {

// The target and divergence in the form that members of one kind are compared with. Samples of a
// discrete variable become a table, a table under a density's likelihood becomes weighted samples,
// and MMD's median rule is settled on the target.
class Pairing {
 public:
  // Throws, with the reason and an alternative, if the combination has no meaning.
  Pairing(const Distribution& target, const Divergence& divergence, Kind kind,
          const std::string& name);

  const Distribution& target() const { return converted_ ? **converted_ : given_; }
  const Divergence& divergence() const { return resolved_ ? **resolved_ : asked_; }
  // Throws unless the divergence can be minimised over the family.
  void require_fit(const Family& family) const;

  Estimate measure(const Distribution& member, std::uint64_t seed) const;
  std::optional<double> sample_size() const;
  // The mean of −log q over data. `value` is the member's divergence, which may already give it.
  double cross_entropy(const Distribution& member, const Estimate& value) const;

 private:
  bool is_likelihood() const;

  const Distribution& given_;
  const Divergence& asked_;
  std::optional<AnyDistribution> converted_;
  std::optional<AnyDivergence> resolved_;
};

}  // namespace divfit
