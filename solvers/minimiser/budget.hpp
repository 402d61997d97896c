// Tracks one fit against its budgets, reports its progress and keeps its trace. Thread safe.
#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "divfit/fit/options.hpp"
#include "divfit/fit/result.hpp"

namespace divfit {

struct Stop {
  Status status;
  std::string reason;
};

class Budget {
 public:
  // `options` must outlive the budget.
  explicit Budget(const FitOptions& options);

  void count_evaluations(std::int64_t count) { evaluations_ += count; }
  // Ends one iteration. Returns false if the fit must stop.
  bool record_iteration(double objective);
  // Whether the fit must stop, for long work between iterations.
  bool exhausted();
  // Whether a count can end the fit. Starts then run in order, so that the result repeats.
  bool is_limited() const;

  std::optional<Stop> stop() const;
  std::int64_t evaluations() const { return evaluations_; }
  std::vector<Progress> trace() const;

 private:
  double seconds() const;
  void check_limits();

  const FitOptions& options_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  std::atomic<std::int64_t> evaluations_ = 0;
  mutable std::mutex mutex_;
  std::optional<Stop> stop_;
  std::vector<Progress> trace_;
};

}  // namespace divfit
