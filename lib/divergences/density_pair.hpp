// Two distributions as densities over the same space, which is what every f-divergence needs.
// Whole-number samples become tables, and some pairs become simpler ones with the same likelihood
// ratio.
#pragma once

#include <functional>
#include <optional>

#include "divfit/distributions/table.hpp"
#include "divfit/divergences/f_divergence.hpp"

namespace divfit {

// Samples of a discrete variable as a table; nothing unless they are whole numbers in one
// dimension, or all lie on `other`'s points.
std::optional<Table> tabulate(const Distribution& samples, const Distribution& other);

class DensityPair {
 public:
  // Scales with (p, q), as an f-divergence's terms do. May be called from several threads at once.
  using Integrand =
      std::function<void(const VectorView& log_p, const VectorView& log_q, VectorOut values)>;

  // Refers to p and q. Throws, naming the divergence, if either has no density.
  DensityPair(const Distribution& p, const Distribution& q, const Divergence& divergence,
              std::uint64_t seed);

  const Distribution& p() const { return own_p_ ? **own_p_ : given_p_; }
  const Distribution& q() const { return own_q_ ? **own_q_ : given_q_; }

  // Whether kinds or bounds alone show that they share no mass.
  bool is_disjoint() const;
  // Whether they alone show that p has mass where q has none.
  bool p_escapes() const { return escapes(p(), q()); }
  bool q_escapes() const { return escapes(q(), p()); }

  // ∫ q f(p/q), before `finish`.
  Estimate sum(const FDivergence& divergence) const;
  // log ∫ p^α q^(1−α) over where p has mass, for α ≥ 0.
  Estimate log_moment(double order) const;
  Estimate integral(const Integrand& integrand, bool has_kink = false) const;

 private:
  static bool escapes(const Distribution& inner, const Distribution& outer);
  void simplify();

  const Distribution& given_p_;
  const Distribution& given_q_;
  std::uint64_t seed_;
  std::optional<AnyDistribution> own_p_;
  std::optional<AnyDistribution> own_q_;
  const char* sum_method_ = "exact sum";
};

}  // namespace divfit
