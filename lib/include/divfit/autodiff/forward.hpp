// Forward-mode differentiation with Ceres' Jets: one pass of the function for each few inputs.
#pragma once

#include <ceres/jet.h>

#include <algorithm>
#include <concepts>

#include "divfit/autodiff/scratch.hpp"
#include "divfit/core/arrays.hpp"

namespace divfit::autodiff {

inline constexpr int jet_width = 4;
using Jet = ceres::Jet<double, jet_width>;

// function(inputs) and its gradient, where `function` takes a pointer to Jets.
template <class Function>
double forward_gradient(const Function& function, const double* inputs, Index count,
                        double* gradient) {
  Scratch<Jet> space(count);
  Jet* const jets = space.data();
  std::uninitialized_copy_n(inputs, count, jets);
  double value = 0;
  for (Index first = 0; first < count; first += jet_width) {
    const Index width = std::min<Index>(jet_width, count - first);
    for (Index lane = 0; lane < width; ++lane) jets[first + lane].v[lane] = 1;
    const Jet result(function(jets));
    value = result.a;
    for (Index lane = 0; lane < width; ++lane) {
      gradient[first + lane] = result.v[lane];
      jets[first + lane].v[lane] = 0;
    }
  }
  return value;
}

}  // namespace divfit::autodiff

// Ceres' operators do not take integers, and a model should be free to say `2 * x`.
namespace ceres {

auto operator+(const divfit::autodiff::Jet& x, std::integral auto y) {
  return x + static_cast<double>(y);
}
auto operator+(std::integral auto x, const divfit::autodiff::Jet& y) {
  return static_cast<double>(x) + y;
}
auto operator-(const divfit::autodiff::Jet& x, std::integral auto y) {
  return x - static_cast<double>(y);
}
auto operator-(std::integral auto x, const divfit::autodiff::Jet& y) {
  return static_cast<double>(x) - y;
}
auto operator*(const divfit::autodiff::Jet& x, std::integral auto y) {
  return x * static_cast<double>(y);
}
auto operator*(std::integral auto x, const divfit::autodiff::Jet& y) {
  return static_cast<double>(x) * y;
}
auto operator/(const divfit::autodiff::Jet& x, std::integral auto y) {
  return x / static_cast<double>(y);
}
auto operator/(std::integral auto x, const divfit::autodiff::Jet& y) {
  return static_cast<double>(x) / y;
}

}  // namespace ceres

template <class Operation>
struct Eigen::ScalarBinaryOpTraits<divfit::autodiff::Jet, int, Operation> {
  using ReturnType = divfit::autodiff::Jet;
};

template <class Operation>
struct Eigen::ScalarBinaryOpTraits<int, divfit::autodiff::Jet, Operation> {
  using ReturnType = divfit::autodiff::Jet;
};
