// Free tables on the values that the target lists.
#pragma once

#include "divfit/families/family.hpp"
#include "divfit/families/held.hpp"

namespace divfit {

struct CategoricalOptions {
  Held probabilities;
};

class CategoricalFamily final : public Family {
 public:
  CategoricalFamily() = default;
  explicit CategoricalFamily(CategoricalOptions options) : options_(std::move(options)) {}

  std::string name() const override;
  Kind kind() const override { return Kind::discrete; }
  AnyDistribution start(const Distribution& like) const override;
  Chart chart(const Distribution& anchor) const override;
  Index parameter_count(const Distribution& member) const override;

 private:
  CategoricalOptions options_;
};

}  // namespace divfit
