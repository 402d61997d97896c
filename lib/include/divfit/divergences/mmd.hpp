// Maximum mean discrepancy: MMD² = E k(x, x′) + E k(y, y′) − 2 E k(x, y). The measure is its square
// root, with samples taken as they stand (the biased estimator).
#pragma once

#include <functional>
#include <optional>

#include "divfit/divergences/divergence.hpp"

namespace divfit {

class Mmd final : public Divergence {
 public:
  // Symmetric, positive definite, and safe to call from several threads.
  using Kernel = std::function<double(const VectorView& x, const VectorView& y)>;

  // The kernel exp(−γ‖x − y‖²), with γ from the median rule.
  Mmd() = default;
  explicit Mmd(double gamma);
  explicit Mmd(Kernel kernel);

  // Empty for your own kernel, and while γ is left to the median rule.
  std::optional<double> gamma() const { return gamma_; }
  // Empty unless it is your own.
  const Kernel& kernel() const { return kernel_; }
  // A copy with the median rule, if it applies, settled on one distribution or on two pooled:
  // γ = 1 / (2 m²), where m is the median distance between two distinct points.
  Mmd resolved(const Distribution& p) const;
  Mmd resolved(const Distribution& p, const Distribution& q) const;

  std::string name() const override;
  Estimate between(const Distribution& p, const Distribution& q,
                   const MeasureOptions& options) const override;

 private:
  std::optional<double> gamma_;
  Kernel kernel_;
};

inline Estimate mmd(const Distribution& p, const Distribution& q,
                    const MeasureOptions& options = {}) {
  return measure(p, q, Mmd{}, options);
}

// The unbiased estimate of MMD², which leaves out each sample's pairing with itself and so may be
// negative.
Estimate unbiased_squared_mmd(const Distribution& p, const Distribution& q, const Mmd& kernel = {},
                              const MeasureOptions& options = {});

}  // namespace divfit
