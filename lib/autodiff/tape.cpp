#include "divfit/autodiff/tape.hpp"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "divfit/core/limits.hpp"

namespace divfit::autodiff {
namespace {

// A thread keeps its memory from one evaluation to the next: edges for each depth of nesting.
struct TapeMemory {
  std::vector<std::vector<Edge>> edges;
  std::size_t depth = 0;
  std::vector<double> adjoints;
};

thread_local TapeMemory tape_memory;

}  // namespace

void Tape::grow(Index count) {
  if (tape_memory.depth == 0) {
    throw std::logic_error(
        "a model's parameters may be used only within the call that gave them, "
        "and on its thread");
  }
  const Index used = next - first;
  if (used + count > limits::entries) throw std::length_error("the model takes too many steps");
  std::vector<Edge>& edges = tape_memory.edges[tape_memory.depth - 1];
  edges.resize(std::max(used + count, std::min(2 * used + 256, limits::entries)));
  first = edges.data();
  next = first + used;
  end = first + edges.size();
}

Recording::Recording(Tape& tape, Index inputs) : tape_(tape), outer_(tape) {
  TapeMemory& memory = tape_memory;
  if (memory.edges.size() == memory.depth) memory.edges.emplace_back();
  std::vector<Edge>& edges = memory.edges[memory.depth++];
  tape = {edges.data(), edges.data(), edges.data() + edges.size(), inputs + 1};
}

Recording::~Recording() {
  --tape_memory.depth;
  tape_ = outer_;
}

void Recording::play_back(Node result, double slope, std::span<double> gradient) const {
  std::vector<double>& memory = tape_memory.adjoints;
  memory.assign(tape_.nodes, 0);
  double* adjoints = memory.data();
  adjoints[result] = slope;
  for (const Edge *edge = tape_.next, *first = tape_.first; edge != first;) {
    --edge;
    // A value that went unused must not spread its infinite or NaN derivative.
    const double adjoint = adjoints[edge->result];
    if (adjoint != 0) adjoints[edge->operand] += edge->partial * adjoint;
  }
  std::copy_n(adjoints + 1, gradient.size(), gradient.begin());
}

}  // namespace divfit::autodiff
