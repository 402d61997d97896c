// Central differences, as the independent check of every derivative here.
#pragma once

#include "divfit/core/arrays.hpp"

namespace divfit::test {

template <class Function>
Vector central_differences(const Function& function, const Vector& point) {
  constexpr double step = 1e-5;
  Vector slopes(point.size());
  for (Index i = 0; i < point.size(); ++i) {
    const Vector shift = step * Vector::Unit(point.size(), i);
    slopes[i] = (function(Vector(point + shift)) - function(Vector(point - shift))) / (2 * step);
  }
  return slopes;
}

inline double largest_miss(const Vector& actual, const Vector& expected) {
  return ((actual - expected).array().abs() / (1 + expected.array().abs()))
      .maxCoeff<Eigen::PropagateNaN>();
}

}  // namespace divfit::test
