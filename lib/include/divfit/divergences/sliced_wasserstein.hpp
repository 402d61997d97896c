// The sliced Wasserstein distance: the p-th root of the mean, over random directions, of W_p^p
// between the projections onto them. It is a metric, and at most W_p: in D dimensions a shift by d
// gives d/√D at order 2.
#pragma once

#include "divfit/divergences/wasserstein.hpp"

namespace divfit {

class SlicedWasserstein final : public Divergence {
 public:
  // The directions are rounded up to a multiple of 8.
  explicit SlicedWasserstein(double order = 1, Index directions = 256);
  double order() const { return order_; }
  std::string name() const override;
  Estimate between(const Distribution& p, const Distribution& q,
                   const MeasureOptions& options) const override;

 private:
  double order_;
  Index directions_;
};

inline Estimate sliced_wasserstein(const Distribution& p, const Distribution& q, double order = 1,
                                   const MeasureOptions& options = {}) {
  return measure(p, q, SlicedWasserstein{order}, options);
}

}  // namespace divfit
