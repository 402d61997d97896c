#include "divfit/divergences/wasserstein.hpp"

#include <cmath>

#include "lib/core/checks.hpp"

namespace divfit {

Wasserstein::Wasserstein(double order) : order_(order) {
  if (!std::isfinite(order) || order < 1) {
    reject("Wasserstein: order is {}, but must be finite and at least 1", order);
  }
}

std::string Wasserstein::name() const { return fmt::format("wasserstein(p={})", order_); }

}  // namespace divfit
