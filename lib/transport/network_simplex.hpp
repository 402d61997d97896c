// The network simplex method on a list of arcs from sources to targets, which may grow between
// solves. Masses are whole numbers, so that pivots are exact and cannot cycle. Mass with no route
// yet goes through an extra node, the root, at a penalty.
#pragma once

#include <cstdint>
#include <vector>

namespace divfit {

class NetworkSimplex {
 public:
  // Nodes are numbered with the sources first, then the targets, then the root.
  struct Arc {
    int source;
    int target;
    double cost;
  };
  // A node of the spanning tree, with the arc that joins it to its parent. That arc leaves a source
  // and enters a target, so its direction need not be stored.
  struct Node {
    int parent;
    int size;  // of its subtree
    std::int64_t flow;
    double cost;
  };

  // Every mass is positive, and both sides have the same total.
  NetworkSimplex(const std::vector<std::int64_t>& masses, int source_count);

  void add(const Arc& arc) { arcs_.push_back(arc); }
  // A route through the root costs the tolls of its two ends, plus `penalty`.
  void set_root_costs(const std::vector<double>& tolls, double penalty);
  // Pivots until no listed arc would save more than `tolerance()`. Returns false if `pivots_left`
  // runs out first.
  bool solve(std::int64_t& pivots_left);

  int root() const { return static_cast<int>(nodes_.size()) - 1; }
  const Node& node(int index) const { return nodes_[index]; }
  // An arc's reduced cost is cost − potential(source) + potential(target).
  double potential(int index) const { return potentials_[index]; }
  double tolerance() const { return tolerance_; }
  std::int64_t unrouted() const;

 private:
  bool is_source(int index) const { return index < source_count_; }
  void refresh_potentials();
  const Arc* entering_arc();
  void pivot(const Arc& arc);
  void rehang(int top, int inner, int outer, Node link, double shift);

  int source_count_;
  std::vector<Arc> arcs_;
  std::size_t next_arc_ = 0;
  std::vector<Node> nodes_;
  std::vector<double> potentials_;
  // The tree in depth-first order, so that each subtree is one run; and each node's place in it.
  std::vector<int> order_;
  std::vector<int> places_;
  std::vector<int> moved_;
  double tolerance_ = 0;
};

}  // namespace divfit
