#include "lib/numerics/rows.hpp"

#include <algorithm>

namespace divfit {

std::vector<Index> rows_with_weight(const VectorView& weights) {
  std::vector<Index> rows(weights.size());
  Index count = 0;
  // Arithmetic rather than a branch, which would be mispredicted.
  for (Index i = 0; i < weights.size(); ++i) {
    rows[count] = i;
    count += weights[i] != 0;
  }
  rows.resize(count);
  return rows;
}

Matrix take_rows(const MatrixView& matrix, const std::vector<Index>& rows) {
  Matrix taken(rows.size(), matrix.cols());
  const Index* const first = rows.data();
  for (Index j = 0; j < matrix.cols(); ++j) {
    const double* const from = matrix.col(j).data();
    std::transform(first, first + rows.size(), taken.col(j).data(),
                   [from](Index row) { return from[row]; });
  }
  return taken;
}

Matrix scale_rows(const VectorView& factors, Matrix matrix) {
  for (auto column : matrix.colwise()) column.array() *= factors.array();
  return matrix;
}

}  // namespace divfit
