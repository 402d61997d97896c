// An argument that takes a list of numbers from braces, a standard container or an Eigen vector.
#pragma once

#include <algorithm>
#include <concepts>
#include <initializer_list>
#include <iterator>

#include "divfit/core/arrays.hpp"

namespace divfit {

struct Numbers {
  Numbers(std::initializer_list<double> list) : values(std::ssize(list)) {
    std::ranges::copy(list, values.data());
  }
  Numbers(Vector vector) : values(std::move(vector)) {}
  template <class Expression>
  Numbers(const Eigen::DenseBase<Expression>& vector)
      : values(vector.derived().template cast<double>()) {}
  template <std::ranges::sized_range Range>
    requires(!std::derived_from<Range, Eigen::DenseBase<Range>>)
  Numbers(const Range& range) : values(std::ranges::ssize(range)) {
    std::ranges::copy(range, values.data());
  }

  Vector values;
};

}  // namespace divfit
