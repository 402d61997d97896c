#include "solvers/minimiser/minimise.hpp"

#include <ceres/gradient_problem.h>
#include <ceres/gradient_problem_solver.h>

#include <cmath>
#include <exception>
#include <utility>

namespace divfit {
namespace {

// Everything that must outlive one Ceres solve: the best point, the counts and the stopping rule.
class Search final : public ceres::IterationCallback {
 public:
  Search(const CostFunction& cost, const VectorView& start, const MinimiseOptions& options)
      : cost_(cost), options_(options), gradient_(start.size()) {
    best_.point = start;
    best_.gradient = Vector::Zero(start.size());
    evaluate(start.data());
  }

  Minimum& best() { return best_; }
  bool finished() const { return finished_; }
  bool is_stationary() const {
    return best_.gradient.lpNorm<Eigen::Infinity>() <= options_.gradient_tolerance;
  }

  // Ceres sees the cost less its starting value, so that an added constant changes nothing.
  void begin_solve() {
    offset_ = cost_at_last_iteration_ = best_.cost;
    must_restart_ = false;
    last_asked_.resize(0);
    // Its interpolation underflows when the first step, 1 / |gradient|, is tiny.
    scale_ = std::min(1.0, 1e20 / best_.gradient.lpNorm<Eigen::Infinity>());
  }

  bool evaluate_for_ceres(const double* point, double* cost, double* gradient) {
    const Eigen::Map<const Vector> at(point, gradient_.size());
    const bool known = at == best_.point;
    // Where the fall since the offset hides this step's change, a new solve has to resolve it.
    const double hidden =
        known ? 0 : (offset_ - best_.cost) / std::abs(best_.gradient.dot(at - best_.point));
    must_restart_ |= hidden > 1e12;
    if (must_restart_ || finished_) return false;
    double value = known ? best_.cost : evaluate(point);
    // Ceres also warns when it samples one point twice; a rise ends that line search first.
    if (last_asked_.size() > 0 && at == last_asked_) value += std::abs(value) + 1 / scale_;
    last_asked_ = at;
    if (finished_) return false;
    Eigen::Map<Vector> slope(gradient, gradient ? gradient_.size() : 0);
    if (std::isfinite(value)) {
      *cost = scale_ * (value - offset_);
      // Ceres logs a warning when two samples lie on a line to rounding, so their slopes are made
      // to differ by a little more than that.
      const double rounding = hidden > 100 ? 1e-14 * hidden : 1e-12;
      const double dither = known ? 1 : 1 + rounding * (1 + best_.evaluations % 8);
      if (gradient) slope = scale_ * dither * (known ? best_.gradient : gradient_);
      return true;
    }
    // Ceres aborts on a NaN gradient, and gives up when an evaluation fails while it zooms. A
    // finite bowl around the best point makes its line search step back instead.
    const double distance = (at - best_.point).norm();
    const double steepness = 10 * (scale_ * best_.gradient).norm();
    *cost = steepness * distance;
    if (gradient) slope = (at - best_.point) * (2 * steepness / distance);
    return std::isfinite(*cost) && slope.allFinite();
  }

  ceres::CallbackReturnType operator()(const ceres::IterationSummary& summary) override {
    if (!error_ && !finished_ && summary.iteration > 0) end_iteration();
    return finished_ || error_ || must_restart_ ? ceres::SOLVER_TERMINATE_SUCCESSFULLY
                                                : ceres::SOLVER_CONTINUE;
  }

  void end_iteration() {
    ++best_.iterations;
    const double gain = std::exchange(cost_at_last_iteration_, best_.cost) - best_.cost;
    // Against a wall, steps are short for want of room and not of slope.
    const bool met_wall = std::exchange(met_wall_, false);
    must_restart_ |= met_wall && gain <= options_.cost_tolerance;
    small_gains_ = gain <= options_.cost_tolerance && !met_wall ? small_gains_ + 1 : 0;
    bool go_on = true;
    guarded([&] { go_on = !options_.on_iteration || options_.on_iteration(best_.cost); });
    if (!go_on) {
      finish(Outcome::stopped);
    } else if (small_gains_ >= 2 || is_stationary()) {
      finish(Outcome::converged);
    } else if (best_.iterations >= options_.max_iterations) {
      finish(Outcome::iteration_limit);
    }
  }

  // Steps downhill from the best point, ever shorter, where Ceres' line search made no progress.
  // The decrease is all that is asked for, so this passes kinks and walls that the Wolfe
  // conditions cannot.
  void backtrack() {
    const Vector from = best_.point;
    const double before = best_.cost;
    const double steepness = best_.gradient.stableNorm();
    const Vector direction = best_.gradient / steepness;
    const double least_gain = std::max(options_.cost_tolerance, 1e-15 * std::abs(before));
    for (double step = 1; best_.cost >= before && step * steepness > least_gain && step > 1e-14;
         step /= 8) {
      const Vector trial = from - step * direction;
      evaluate(trial.data());
    }
  }

  void finish(Outcome outcome) {
    best_.outcome = outcome;
    finished_ = true;
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  // Ceres is not exception safe, so an exception waits here until it has returned.
  template <class Work>
  void guarded(const Work& work) {
    try {
      if (!error_) work();
    } catch (...) {
      error_ = std::current_exception();
    }
  }

  double evaluate(const double* point) {
    const Eigen::Map<const Vector> at(point, gradient_.size());
    if (!at.allFinite()) return infinity;
    double value = infinity;
    ++best_.evaluations;
    guarded([&] {
      value = cost_(at, gradient_);
      if (options_.is_done && options_.is_done()) finish(Outcome::stopped);
    });
    if (!std::isfinite(value) || !gradient_.allFinite()) {
      met_wall_ = true;
      return infinity;
    }
    if (value < best_.cost) {
      best_.point = at;
      best_.cost = value;
      best_.gradient = gradient_;
    }
    return value;
  }

  const CostFunction& cost_;
  const MinimiseOptions& options_;
  Minimum best_;
  Vector gradient_;
  Vector last_asked_;
  double offset_ = 0;
  double scale_ = 1;
  double cost_at_last_iteration_ = 0;
  bool met_wall_ = false;
  bool must_restart_ = false;
  int small_gains_ = 0;
  bool finished_ = false;
  std::exception_ptr error_;
};

// GradientProblem deletes its function, so this is a thin view of the search.
class CeresFunction final : public ceres::FirstOrderFunction {
 public:
  explicit CeresFunction(Search& search) : search_(search) {}
  bool Evaluate(const double* point, double* cost, double* gradient) const override {
    return search_.evaluate_for_ceres(point, cost, gradient);
  }
  int NumParameters() const override { return static_cast<int>(search_.best().point.size()); }

 private:
  Search& search_;
};

void solve_from_best(Search& search, const MinimiseOptions& options) {
  ceres::GradientProblemSolver::Options settings;
  settings.max_num_iterations = options.max_iterations;
  settings.max_lbfgs_rank = options.memory;
  settings.use_approximate_eigenvalue_bfgs_scaling = true;
  // Ceres' own tests are relative to the cost and the point; the callback stops the solve.
  settings.function_tolerance = 0;
  settings.gradient_tolerance = 0;
  settings.parameter_tolerance = 0;
  // Restarting its direction, like failing a line search, is left to the caller's loop.
  settings.max_num_line_search_direction_restarts = 0;
  settings.logging_type = ceres::SILENT;
  settings.callbacks.push_back(&search);

  search.begin_solve();
  Vector point = search.best().point;
  const ceres::GradientProblem problem(new CeresFunction(search));
  ceres::GradientProblemSolver::Summary summary;
  ceres::Solve(settings, problem, point.data(), &summary);
}

}  // namespace

Minimum minimise(const CostFunction& cost, const VectorView& start,
                 const MinimiseOptions& options) {
  Search search(cost, start, options);
  Minimum& best = search.best();
  search.rethrow();
  if (best.cost == infinity) return best;
  if (start.size() == 0 || search.is_stationary()) search.finish(Outcome::converged);

  while (!search.finished()) {
    const double before = best.cost;
    const int iterations = best.iterations;
    solve_from_best(search, options);
    if (!search.finished() && best.cost >= before) search.backtrack();
    if (!search.finished() && before - best.cost <= options.cost_tolerance) {
      const bool is_flat = best.gradient.squaredNorm() <=
                           100 * std::max(options.cost_tolerance, 1e-15 * std::abs(best.cost));
      search.finish(is_flat ? Outcome::converged : Outcome::stalled);
    }
    if (!search.finished() && best.iterations == iterations) search.end_iteration();
    search.rethrow();
  }
  return best;
}

}  // namespace divfit
