// The Wasserstein distance of order p ≥ 1: the p-th root of the least mean of ‖x − y‖^p over all
// ways of moving one distribution's mass onto the other's.
#pragma once

#include "divfit/divergences/divergence.hpp"

namespace divfit {

class Wasserstein final : public Divergence {
 public:
  explicit Wasserstein(double order = 1);
  double order() const { return order_; }
  std::string name() const override;
  Estimate between(const Distribution& p, const Distribution& q,
                   const MeasureOptions& options) const override;

 private:
  double order_;
};

inline Estimate wasserstein(const Distribution& p, const Distribution& q, double order = 1,
                            const MeasureOptions& options = {}) {
  return measure(p, q, Wasserstein{order}, options);
}

}  // namespace divfit
