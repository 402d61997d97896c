// ParametricFamily::scores by automatic differentiation, from one generic log density.
#pragma once

#include <ceres/jet.h>

#include <array>

#include "divfit/core/arrays.hpp"

namespace divfit {

// `log_density(x, parameters)` takes a double and a std::array of Count numbers of any type.
template <int Count, class LogDensity>
Matrix jet_scores(const Vector& values, const VectorView& x, const LogDensity& log_density) {
  std::array<ceres::Jet<double, Count>, Count> parameters;
  for (int j = 0; j < Count; ++j) parameters[j] = ceres::Jet<double, Count>(values[j], j);
  Matrix scores(x.size(), Count);
  for (Index i = 0; i < x.size(); ++i) scores.row(i) = log_density(x[i], parameters).v;
  return scores;
}

}  // namespace divfit
