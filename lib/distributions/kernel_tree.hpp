// Sums of unit Gaussian kernels over a k-d tree, which skips the centres too far off to count.
#pragma once

#include <span>
#include <vector>

#include "divfit/core/arrays.hpp"

namespace divfit {

class KernelTree {
 public:
  // One centre in each row.
  KernelTree(const Matrix& centres, const Vector& weights);

  // log Σ weights[i] exp(−½‖point − centres[i]‖²), however far the point is from them.
  double log_sum(const VectorView& point) const;

 private:
  struct Branch {
    Index begin;
    Index size;
    Vector lower;
    Vector upper;
    double log_weight;
    // The first half is the next branch. A leaf has none.
    std::size_t second_half = 0;

    double most_log_sum(const VectorView& point) const;
  };

  void grow(const Matrix& centres, const Vector& weights, Index begin, std::span<Index> rows);
  // Adds a branch's terms to a total, in logarithms.
  double add_branch(std::size_t index, const VectorView& point, double log_total) const;

  Matrix centres_;  // in the order of the leaves
  Vector log_weights_;
  Vector unit_widths_;
  std::vector<Branch> branches_;
};

}  // namespace divfit
