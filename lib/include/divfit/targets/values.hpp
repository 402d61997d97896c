// What a model's function receives: the parameters by name, on the user's scale. Scalar is double
// when only the density is needed, and a type that carries derivatives otherwise.
#pragma once

#include <string_view>

#include "divfit/core/arrays.hpp"
#include "divfit/targets/parameters.hpp"

namespace divfit {

template <class T>
using VectorOf = Eigen::Matrix<T, Eigen::Dynamic, 1>;
template <class T>
using MatrixOf = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;

template <class T>
class Values {
 public:
  using Scalar = T;

  Values(const Parameters& parameters, const T* values)
      : parameters_(parameters), values_(values) {}

  // Each searches the names, so take them once, outside any loop.
  T scalar(std::string_view name) const { return values_[parameters_.find(name, 0).offset]; }
  Eigen::Map<const VectorOf<T>> vector(std::string_view name) const {
    const auto slot = parameters_.find(name, 1);
    return {values_ + slot.offset, slot.rows};
  }
  Eigen::Map<const MatrixOf<T>> matrix(std::string_view name) const {
    const auto slot = parameters_.find(name, 2);
    return {values_ + slot.offset, slot.rows, slot.columns};
  }
  // Every value, in the order of declaration.
  Eigen::Map<const VectorOf<T>> all() const { return {values_, parameters_.size()}; }

  // For working variables: `auto total = z.constant(0)`, `auto mean = z.zeros(n)`.
  static T constant(double value) { return T(value); }
  static VectorOf<T> zeros(Index size) { return VectorOf<T>::Constant(size, T(0.0)); }

 private:
  const Parameters& parameters_;
  const T* values_;
};

}  // namespace divfit
