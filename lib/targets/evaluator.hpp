// The one place that calls a model. It counts evaluations, turns an exception or a NaN into a
// rejected point, and uses threads when the model allows them and is slow enough to gain.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

#include "divfit/targets/model.hpp"

namespace divfit {

class Evaluator {
 public:
  explicit Evaluator(const Model& model) : model_(model) {}

  const Model& model() const { return model_; }
  Index dimension() const { return model_.dimension(); }

  // A rejected point has log density −inf and a zero gradient. Several threads may call these if
  // the model is thread safe.
  double log_density(const VectorView& point);
  double log_density(const VectorView& point, VectorOut gradient);
  // At each row; `gradients` has the shape of `points`.
  Vector log_densities(const MatrixView& points);
  Vector log_densities(const MatrixView& points, MatrixOut gradients);
  // At each row, if the model has its prior apart. These are not counted.
  Vector log_priors(const MatrixView& points);

  // All evaluations, and those among them that had a gradient.
  std::int64_t evaluations() const { return evaluations_; }
  std::int64_t gradient_evaluations() const { return gradient_evaluations_; }
  std::int64_t rejections() const { return rejections_; }
  // Why a point was last rejected.
  std::string rejection_reason() const;

 private:
  void evaluate(const MatrixView& points, VectorOut out, MatrixOut gradients);
  void evaluate_batch(const MatrixView& points, VectorOut out, MatrixOut gradients);
  void evaluate_each(const MatrixView& points, VectorOut out, MatrixOut gradients);
  double evaluate_one(const VectorView& point, VectorOut gradient);
  // Counts a rejection if the value or the gradient is not finite.
  bool accepts(double value, bool finite_gradient);
  void note_rejection(std::string_view reason);

  const Model& model_;
  // The time of an evaluation, without and with a gradient; 0 until it is measured.
  std::array<std::atomic<double>, 2> seconds_each_{};
  std::atomic<std::int64_t> evaluations_ = 0;
  std::atomic<std::int64_t> gradient_evaluations_ = 0;
  std::atomic<std::int64_t> rejections_ = 0;
  mutable std::mutex reason_mutex_;
  std::string rejection_reason_;
};

// Throws std::invalid_argument, naming the coordinate, if a hand-written gradient disagrees with
// finite differences. It returns at once if the gradient is automatic. Call it before a fit.
void check_gradient(Evaluator& evaluator);
// The same at a given point, which should not be a mode: errors there vanish with the gradient.
void check_gradient(Evaluator& evaluator, const VectorView& point);

}  // namespace divfit
