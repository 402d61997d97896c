#include "lib/targets/evaluator.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "lib/core/parallel.hpp"

namespace divfit {
namespace {

// A task shorter than this costs more to hand to another thread than it saves.
constexpr double task_seconds = 25e-6;
// Fixed, since a batch's rounding may depend on its size, and results must not depend on timing.
constexpr Index batch_rows = 256;
// Rows are turned into columns this many at a time, which uses whole cache lines.
constexpr Index tile_rows = 8;

MatrixOut rows_or_none(MatrixOut matrix, Index first, Index count) {
  return matrix.size() == 0 ? matrix : MatrixOut(matrix.middleRows(first, count));
}

}  // namespace

double Evaluator::log_density(const VectorView& point) {
  Vector none;
  return log_density(point, none);
}

double Evaluator::log_density(const VectorView& point, VectorOut gradient) {
  ++evaluations_;
  if (gradient.size() != 0) ++gradient_evaluations_;
  return evaluate_one(point, gradient);
}

Vector Evaluator::log_densities(const MatrixView& points) {
  Matrix none;
  return log_densities(points, none);
}

Vector Evaluator::log_densities(const MatrixView& points, MatrixOut gradients) {
  Vector out(points.rows());
  if (points.rows() == 0) return out;
  evaluations_ += points.rows();
  if (gradients.size() != 0) gradient_evaluations_ += points.rows();
  evaluate(points, out, gradients);
  return out;
}

Vector Evaluator::log_priors(const MatrixView& points) {
  Vector out(points.rows());
  Vector point;
  for (Index row = 0; row < points.rows(); ++row) {
    point = points.row(row);
    try {
      out[row] = model_.log_prior(point);
    } catch (...) {
      out[row] = -infinity;
    }
    if (!std::isfinite(out[row])) out[row] = -infinity;
  }
  return out;
}

std::string Evaluator::rejection_reason() const {
  const std::lock_guard lock(reason_mutex_);
  return rejection_reason_;
}

void Evaluator::evaluate(const MatrixView& points, VectorOut out, MatrixOut gradients) {
  const Index count = points.rows();
  const auto run = [&](Index first, Index size) {
    const MatrixOut slopes = rows_or_none(gradients, first, size);
    if (model_.batched()) {
      evaluate_batch(points.middleRows(first, size), out.segment(first, size), slopes);
    } else {
      evaluate_each(points.middleRows(first, size), out.segment(first, size), slopes);
    }
  };
  if (!model_.thread_safe()) {
    for (Index first = 0; first < count; first += batch_rows) {
      run(first, std::min(batch_rows, count - first));
    }
    return;
  }
  if (model_.batched()) return for_blocks(count, batch_rows, run);

  // Each point is evaluated alone, so the timing decides only who does the work.
  std::atomic<double>& seconds_each = seconds_each_[gradients.size() == 0 ? 0 : 1];
  const auto timed_run = [&](Index first, Index size) {
    const auto start = std::chrono::steady_clock::now();
    run(first, size);
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    seconds_each.store(std::max(spent.count() / size, 1e-9), std::memory_order_relaxed);
  };
  const Index done = seconds_each == 0 ? 1 : 0;
  if (done == 1) timed_run(0, 1);
  const Index left = count - done;
  if (left == 0) return;
  const double each = seconds_each;
  if (left * each < 2 * task_seconds) return timed_run(done, left);
  for_blocks(left, static_cast<Index>(std::ceil(task_seconds / each)),
             [&](Index first, Index size) { timed_run(done + first, size); });
}

void Evaluator::evaluate_batch(const MatrixView& points, VectorOut out, MatrixOut gradients) {
  try {
    model_.log_densities(points, out, gradients);
  } catch (...) {
    // One bad point must not take its whole batch with it.
    return evaluate_each(points, out, gradients);
  }
  const bool wanted = gradients.size() != 0;
  for (Index row = 0; row < points.rows(); ++row) {
    if (accepts(out[row], !wanted || gradients.row(row).allFinite())) continue;
    out[row] = -infinity;
    if (wanted) gradients.row(row).setZero();
  }
}

void Evaluator::evaluate_each(const MatrixView& points, VectorOut out, MatrixOut gradients) {
  const bool wanted = gradients.size() != 0;
  const Index width = std::min(tile_rows, points.rows());
  Matrix tile(points.cols(), width);
  Matrix slopes(wanted ? points.cols() : 0, width);
  for (Index first = 0; first < points.rows(); first += width) {
    const Index size = std::min(width, points.rows() - first);
    tile.leftCols(size).transpose() = points.middleRows(first, size);
    for (Index i = 0; i < size; ++i) out[first + i] = evaluate_one(tile.col(i), slopes.col(i));
    if (wanted) gradients.middleRows(first, size) = slopes.leftCols(size).transpose();
  }
}

double Evaluator::evaluate_one(const VectorView& point, VectorOut gradient) {
  try {
    const double value = model_.log_density(point, gradient);
    if (accepts(value, gradient.allFinite())) return value;
  } catch (const std::exception& error) {
    note_rejection(std::string("the model threw: ") + error.what());
  } catch (...) {
    note_rejection("the model threw");
  }
  gradient.setZero();
  return -infinity;
}

bool Evaluator::accepts(double value, bool finite_gradient) {
  if (std::isfinite(value) && finite_gradient) return true;
  if (std::isfinite(value)) {
    note_rejection("the gradient is NaN or infinite");
  } else if (std::isnan(value)) {
    note_rejection("the log density is NaN");
  } else {
    note_rejection(value > 0 ? "the log density is +inf" : "the log density is -inf");
  }
  return false;
}

void Evaluator::note_rejection(std::string_view reason) {
  ++rejections_;
  const std::lock_guard lock(reason_mutex_);
  rejection_reason_ = reason;
}

}  // namespace divfit
