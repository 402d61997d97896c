// Gaussians in the target's dimension.
#pragma once

#include "divfit/families/family.hpp"
#include "divfit/families/held.hpp"

namespace divfit {

enum class Covariance {
  automatic,  // full, except for a posterior with too many dimensions for that
  isotropic,
  diagonal,
  low_rank,  // low rank plus diagonal
  full,
};

struct GaussianOptions {
  Covariance covariance = Covariance::automatic;
  // For a low-rank covariance. Without it, the rank suits the dimension.
  std::optional<Index> rank;
  Held mean;
  Held sd;
};

class GaussianFamily final : public Family {
 public:
  GaussianFamily() = default;
  explicit GaussianFamily(GaussianOptions options);

  const GaussianOptions& options() const { return options_; }
  bool holds_parameters() const { return options_.mean.any() || options_.sd.any(); }

  std::string name() const override;
  Kind kind() const override { return Kind::continuous; }
  bool is_univariate() const override { return false; }
  AnyDistribution start(const Distribution& like) const override;
  Chart chart(const Distribution& anchor) const override;
  Index parameter_count(const Distribution& member) const override;
  std::optional<AnyDistribution> closed_form(const Distribution& target) const override;

 private:
  GaussianOptions options_;
};

}  // namespace divfit
