// π tr √A = ∫₀^∞ log det(I + A/t²) dt. Reflections first narrow A to a band, which takes only
// matrix products; each determinant of the band is then cheap, and about a hundred give the
// integral.
#include "lib/numerics/root_trace.hpp"

#include <cmath>
#include <numbers>

#include "lib/core/parallel.hpp"
#include "lib/numerics/linear_algebra.hpp"

namespace divfit {
namespace {

// A wide band makes the products efficient, and a narrow one the determinants cheap.
Index band_width_for(Index size) { return size <= 768 ? 12 : 32; }

// The matrix is kept up to date on and below diagonal squares of this size.
constexpr Index strip_width = 128;

// I − V T Vᵀ, a product of Householder reflections.
struct Reflections {
  Matrix vectors;
  Matrix triangle;
};

// Leaves `panel` upper triangular.
Reflections triangulate(MatrixOut panel) {
  const Index rows = panel.rows();
  const Index count = std::min(rows, panel.cols());
  Reflections result{Matrix::Zero(rows, count), Matrix::Zero(count, count)};
  for (Index j = 0; j < count; ++j) {
    auto column = panel.col(j).tail(rows - j);
    const double norm = column.norm();
    if (norm < 1e-100) continue;
    auto vector = result.vectors.col(j).tail(rows - j);
    const double head = -std::copysign(norm, column[0]);
    vector = column * (1 / (column[0] - head));
    vector[0] = 1;
    const double gain = (head - column[0]) / head;
    auto rest = panel.bottomRightCorner(rows - j, panel.cols() - j - 1);
    add_product_a_bt(vector, multiply_at_b(rest, vector), -gain, rest);
    column[0] = head;
    const Matrix overlaps = multiply_at_b(result.vectors.bottomLeftCorner(rows - j, j), vector);
    result.triangle.col(j).head(j) =
        -gain * multiply(result.triangle.topLeftCorner(j, j), overlaps);
    result.triangle(j, j) = gain;
  }
  return result;
}

// Calls body(begin, size) on the strips of a trailing block, which are fixed from its far end.
template <class Body>
void for_strips(Index count, const Body& body) {
  for_blocks(count, strip_width,
             [&](Index from_end, Index size) { body(count - from_end - size, size); });
}

// block ← Qᵀ block Q
void reflect_both_sides(const Reflections& q, MatrixOut block) {
  const Index count = block.rows();
  const Matrix& v = q.vectors;
  const Matrix scaled = multiply(v, q.triangle);
  Matrix w = Matrix::Zero(count, v.cols());
  for_strips(count, [&](Index begin, Index size) {
    add_product(block.block(begin, 0, size, begin), scaled.topRows(begin), 1,
                w.middleRows(begin, size));
    Matrix lower_part = multiply_at_b(scaled.bottomRows(count - begin),
                                      block.block(begin, begin, count - begin, size));
    w.middleRows(begin, size) += lower_part.transpose();
  });
  add_product(v, multiply_at_b(scaled, w), -0.5, w);
  Matrix left(count, 2 * v.cols());
  Matrix right(2 * v.cols(), count);
  left << v, w;
  right << w.transpose(), v.transpose();
  for_strips(count, [&](Index begin, Index size) {
    add_product(left.bottomRows(count - begin), right.middleCols(begin, size), -1,
                block.block(begin, begin, count - begin, size));
  });
}

// Column j holds the entries from the diagonal down of a band matrix with the same eigenvalues.
Matrix narrow_to_band(Matrix& matrix) {
  const Index size = matrix.rows();
  const Index band_width = band_width_for(size);
  for_strips(size, [&](Index begin, Index width) {
    auto square = matrix.block(begin, begin, width, width);
    square.triangularView<Eigen::StrictlyUpper>() = square.transpose();
  });
  for (Index done = band_width; done + 1 < size; done += band_width) {
    const Index rest = size - done;
    reflect_both_sides(triangulate(matrix.block(done, done - band_width, rest, band_width)),
                       matrix.bottomRightCorner(rest, rest));
  }
  Matrix band = Matrix::Zero(band_width + 1, size);
  for (Index j = 0; j < size; ++j) {
    const Index length = std::min(band_width + 1, size - j);
    band.col(j).head(length) = matrix.col(j).segment(j, length);
  }
  return band;
}

// log det(I + band/shift) for several shifts at once, by elimination; NaN where it is not positive.
constexpr Index shifts_at_once = 4;
using Shifts = Eigen::Array<double, shifts_at_once, 1>;

Shifts shifted_log_determinants(const Matrix& band, const Shifts& shifts) {
  // The columns still being changed, in a ring.
  const Index span = band.rows();
  std::vector<Shifts> window(span * span);
  const auto fetch = [&](Index j) {
    Shifts* column = &window[j % span * span];
    for (Index i = 0; i < span; ++i) column[i].setConstant(j < band.cols() ? band(i, j) : 0);
  };
  for (Index j = 0; j < span; ++j) fetch(j);
  Shifts sum = Shifts::Zero();
  for (Index j = 0; j < band.cols(); ++j) {
    const Shifts* column = &window[j % span * span];
    sum += (column[0] / shifts).log1p();
    const Shifts inverse = (column[0] + shifts).inverse();
    for (Index k = 1, slot = j % span; k < span; ++k) {
      const Shifts factor = column[k] * inverse;
      slot = slot + 1 == span ? 0 : slot + 1;
      Shifts* target = &window[slot * span];
      for (Index i = k; i < span; ++i) target[i - k] -= factor * column[i];
    }
    fetch(j + span);
  }
  return sum;
}

}  // namespace

RootTrace root_trace(Matrix matrix) {
  const double trace = matrix.trace();
  if (trace <= 0) return {};
  const Matrix band = narrow_to_band(matrix) / trace;

  // The trapezoid rule in log t, whose error is about exp(−π²/step), from t = 1e4 down to where
  // t² meets the rounding of the largest eigenvalue.
  constexpr double step = 0.3;
  constexpr double top = 1e4;
  const double bottom = 1e-8 * std::sqrt(band.row(0).maxCoeff());
  const Index groups = static_cast<Index>(std::log(top / bottom) / step) / shifts_at_once + 1;
  const Index count = groups * shifts_at_once;
  const Eigen::ArrayXd t = top * (-step * Eigen::ArrayXd::LinSpaced(count, 0, count - 1)).exp();
  Eigen::ArrayXd logs(count);
  parallel_for(groups, [&](Index group) {
    logs.segment<shifts_at_once>(group * shifts_at_once) =
        shifted_log_determinants(band, t.segment<shifts_at_once>(group * shifts_at_once).square());
  });
  Index used = 2;
  while (used < count && std::isfinite(logs[used]) && logs[used] >= logs[used - 1]) ++used;

  // Past the top the logarithm is 1/t². Past the bottom it rises by 2 × step at each node for each
  // eigenvalue that stands clear of rounding.
  const double tail = 1 / std::expm1(step);
  const double last = t[used - 1];
  const double rise = logs[used - 1] - logs[used - 2];
  const double sum = (t.head(used) * logs.head(used)).sum() + tail / top +
                     last * tail * (logs[used - 1] + rise * (1 + tail));
  const double unclear = std::abs(band.cols() - rise / (2 * step));
  return {std::sqrt(trace) * sum * step / std::numbers::pi, std::sqrt(trace) * last * unclear};
}

}  // namespace divfit
