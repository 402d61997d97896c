#include "solvers/minimiser/budget.hpp"

#include <cmath>

#include "lib/core/checks.hpp"

namespace divfit {
namespace {
constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();
}

Budget::Budget(const FitOptions& options) : options_(options) {
  require_count("options: max_iterations", options.max_iterations, 1, unlimited);
  require_count("options: max_evaluations", options.max_evaluations, 1, unlimited);
  if (options.max_seconds != infinity)
    require_positive("options: max_seconds", options.max_seconds);
}

bool Budget::record_iteration(double objective) {
  const std::scoped_lock lock(mutex_);
  if (stop_) return false;
  trace_.push_back({std::ssize(trace_) + 1, evaluations_, seconds(), objective});
  if (options_.progress && !options_.progress(trace_.back())) {
    stop_ = {Status::cancelled, "the fit was cancelled"};
  }
  check_limits();
  return !stop_;
}

bool Budget::exhausted() {
  const std::scoped_lock lock(mutex_);
  check_limits();
  return stop_.has_value();
}

bool Budget::is_limited() const {
  return options_.max_iterations != unlimited || options_.max_evaluations != unlimited;
}

std::optional<Stop> Budget::stop() const {
  const std::scoped_lock lock(mutex_);
  return stop_;
}

std::vector<Progress> Budget::trace() const {
  const std::scoped_lock lock(mutex_);
  return trace_;
}

double Budget::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
}

void Budget::check_limits() {
  if (stop_) return;
  const auto spent = [&](auto limit, const char* unit) {
    stop_ = {Status::out_of_budget, fmt::format("the budget of {} {} ran out", limit, unit)};
  };
  if (std::ssize(trace_) >= options_.max_iterations) {
    spent(options_.max_iterations, "iterations");
  } else if (evaluations_ >= options_.max_evaluations) {
    spent(options_.max_evaluations, "evaluations");
  } else if (options_.max_seconds != infinity && seconds() >= options_.max_seconds) {
    spent(options_.max_seconds, "seconds");
  }
}

}  // namespace divfit
