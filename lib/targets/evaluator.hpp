// The one place that calls a model. It counts evaluations, turns an exception or a NaN into a
// rejected point, and uses threads when the model allows them and is slow enough to gain.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>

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

  // All evaluations, and those among them that had a gradient.
  std::int64_t evaluations() const { return evaluations_; }
  std::int64_t gradient_evaluations() const { return gradient_evaluations_; }
  std::int64_t rejections() const { return rejections_; }
  // Why a point was last rejected.
  std::string rejection_reason() const;

 private:
  const Model& model_;
  std::atomic<std::int64_t> evaluations_ = 0;
  std::atomic<std::int64_t> gradient_evaluations_ = 0;
  std::atomic<std::int64_t> rejections_ = 0;
  mutable std::mutex reason_mutex_;
  std::string rejection_reason_;
};

}  // namespace divfit
