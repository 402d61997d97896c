// Choosing and gathering rows of a set of draws.
#pragma once

#include <vector>

#include "divfit/core/random.hpp"

namespace divfit {

// Ascending indices, each as often as its share of the weights asks, to within one.
std::vector<Index> systematic_choices(const VectorView& weights, Index count, Random& random);

Matrix take_rows(const MatrixView& matrix, const std::vector<Index>& rows);

template <class Array>
void append_rows(Array& to, const Array& more) {
  to.conservativeResize(to.rows() + more.rows(), more.cols());
  to.bottomRows(more.rows()) = more;
}

}  // namespace divfit
