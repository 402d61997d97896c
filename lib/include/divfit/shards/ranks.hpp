// Processes that each hold a share of the data and run the same fit. All they need is a sum across
// them; divfit/shards/mpi.hpp supplies that. Every rank must make the same calls in the same order.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "divfit/core/arrays.hpp"

namespace divfit {

// What one rank has put into sums so far.
struct Traffic {
  std::int64_t exchanges = 0;
  std::int64_t bytes = 0;
};

class Ranks {
 public:
  virtual ~Ranks() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;

  // Runs `work` on every rank. If it throws on any, this throws std::runtime_error on all, with
  // that rank's message, instead of leaving the others waiting.
  void run(const std::function<void()>& work) const;

  // Replaces `values` by their sum over the ranks.
  void sum(VectorOut values) const;
  // Every rank's rows, in rank order.
  Matrix stack(const MatrixView& rows) const;
  Traffic traffic() const { return traffic_; }

 protected:
  // The same sum, bit for bit, on every rank.
  virtual void add_up(double* values, Index count) const = 0;

 private:
  void exchange(VectorOut values) const;
  void agree_on(Index count, const std::string& own_error) const;

  mutable Traffic traffic_;
  mutable std::string error_;
};

}  // namespace divfit
