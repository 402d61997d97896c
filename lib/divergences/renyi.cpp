#include "divfit/divergences/renyi.hpp"

#include <cmath>

#include "lib/core/checks.hpp"

namespace divfit {

Renyi::Renyi(double order) : AlphaDivergence(order) {
  if (std::isnan(order) || order < 0) reject("Renyi: order is {}, but must be 0 or more", order);
}

std::string Renyi::name() const { return fmt::format("renyi(order={})", order()); }

void Renyi::terms(const VectorView& log_p, const VectorView& log_q, VectorOut values,
                  VectorOut slopes) const {
  if (order() == 0 || order() == infinity) {
    reject("Renyi: order is {}, but a fit needs one that is positive and finite", order());
  }
  AlphaDivergence::terms(log_p, log_q, values, slopes);
}

}  // namespace divfit
