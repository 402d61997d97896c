// A measure of how far apart two distributions are. It knows nothing of families or fitting.
#pragma once

#include <cstdint>
#include <string>

#include "divfit/core/any.hpp"
#include "divfit/core/estimate.hpp"
#include "divfit/distributions/distribution.hpp"

namespace divfit {

enum class Unit { nats, bits };

struct MeasureOptions {
  // Applies to the measures that are amounts of information.
  Unit unit = Unit::nats;
  std::uint64_t seed = 0;
  // 0 uses every core.
  int threads = 0;
};

class Divergence {
 public:
  virtual ~Divergence() = default;

  // As the command line spells it, such as "forward-kl" or "wasserstein(p=2)".
  virtual std::string name() const = 0;
  // In nats. Call `measure`, which checks the arguments first.
  virtual Estimate between(const Distribution& p, const Distribution& q,
                           const MeasureOptions& options) const = 0;
  // The power of nats in the value's unit: 1 for KL, ½ for the JS distance, 0 for Hellinger.
  virtual double information_power() const { return 0; }
};

using AnyDivergence = Any<Divergence>;

// The divergence from p to q. In a fit, p is the target and q the approximation.
Estimate measure(const Distribution& p, const Distribution& q, const Divergence& divergence,
                 const MeasureOptions& options = {});

}  // namespace divfit
