// The record that reverse-mode differentiation plays backwards: a list of partial derivatives,
// each from one node to an earlier one. Every thread has its own.
#pragma once

#include <cstdint>
#include <span>

#include "divfit/core/arrays.hpp"

namespace divfit::autodiff {

// Node 0 stands for every constant, and the inputs follow it.
using Node = std::uint32_t;

struct Edge {
  Node result;
  Node operand;
  double partial;
};

struct Tape {
  Edge* first = nullptr;
  Edge* next = nullptr;
  Edge* end = nullptr;
  Index nodes = 0;

  Node add_node() { return static_cast<Node>(nodes++); }
  // The caller fills them in.
  Edge* add_edges(Index count) {
    if (end - next < count) [[unlikely]] {
      grow(count);
    }
    Edge* edges = next;
    next += count;
    return edges;
  }
  // Throws if this thread is not recording.
  void grow(Index count);
};

inline constinit thread_local Tape this_thread_tape;

// Starts a tape afresh, and restores what it held at the end, so recordings may nest.
class Recording {
 public:
  Recording(Tape& tape, Index inputs);
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording();

  // Writes the derivative of slope · result with respect to each input.
  void play_back(Node result, double slope, std::span<double> gradient) const;

 private:
  Tape& tape_;
  Tape outer_;
};

}  // namespace divfit::autodiff
