#include "lib/numerics/rows.hpp"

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
  for (Index j = 0; j < matrix.cols(); ++j) {
    for (Index i = 0; i < taken.rows(); ++i) taken(i, j) = matrix(rows[i], j);
  }
  return taken;
}

}  // namespace divfit
