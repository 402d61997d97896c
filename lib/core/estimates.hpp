// Arithmetic on estimates.
#pragma once

#include <algorithm>
#include <cmath>

#include "divfit/core/arrays.hpp"
#include "divfit/core/estimate.hpp"

namespace divfit {

inline Estimate closed_form(double value) { return {value, 0, "closed form"}; }

// A monotone function of a quantity that is not negative, with the error carried through.
template <class Function>
Estimate transformed(Estimate estimate, const Function& function) {
  const double value = function(std::max(estimate.value, 0.0));
  if (estimate.error > 0) {
    const double shifted = function(std::max(estimate.value, 0.0) + estimate.error);
    estimate.error = std::isfinite(value) ? std::abs(shifted - value) : 0;
  }
  estimate.value = value;
  return estimate;
}

inline Estimate root_of(const Estimate& estimate, double order) {
  return transformed(estimate, [&](double value) { return std::pow(value, 1 / order); });
}

// The mean of independent replicates, with its standard error.
inline Estimate mean_of(const Vector& replicates, std::string method) {
  const auto count = static_cast<double>(replicates.size());
  const double mean = replicates.mean();
  if (!std::isfinite(mean)) return {mean, 0, std::move(method)};
  const double spread = (replicates.array() - mean).matrix().norm();
  return {mean, spread / std::sqrt(count * (count - 1)), std::move(method)};
}

}  // namespace divfit
