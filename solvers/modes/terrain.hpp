// The log density as the mode search sees it: points with their gradients, each charged to the
// budget, and L-BFGS ascents in whitened coordinates.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

#include "lib/sampling/whitening.hpp"
#include "lib/targets/evaluator.hpp"
#include "solvers/minimiser/budget.hpp"

namespace divfit {

struct Site {
  Vector point;
  double log_density = -infinity;
  Vector gradient;

  bool is_valid() const { return log_density > -infinity; }
};

struct Ascent {
  int iterations = 0;
  // The most that the first step, a Newton step, may move any whitened coordinate.
  double reach = 1;
  // An ascent ends when it gains less than this many nats in each of two iterations.
  double tolerance = 0;
  // Asked at each new highest site; true ends the ascent.
  std::function<bool(const Site&)> is_done;
};

class Terrain {
 public:
  Terrain(Evaluator& evaluator, Budget& budget) : evaluator_(evaluator), budget_(budget) {}

  Index dimension() const { return evaluator_.dimension(); }
  std::int64_t evaluations() const { return evaluations_; }
  bool exhausted() const { return budget_.exhausted(); }

  Site visit(const VectorView& point);
  Vector heights(const MatrixView& points);
  Vector heights(const MatrixView& points, MatrixOut gradients);
  double height(const VectorView& point);

  // The highest site reached from `start`, taking steps in the units of `shape`.
  Site ascend(const Site& start, const Whitening& shape, const Ascent& ascent);

  // Calls task(0), …, task(count − 1): on several threads, if the model and the budget allow.
  void for_each(Index count, const std::function<void(Index)>& task);

 private:
  void charge(Index count);

  Evaluator& evaluator_;
  Budget& budget_;
  std::atomic<std::int64_t> evaluations_ = 0;
};

}  // namespace divfit
