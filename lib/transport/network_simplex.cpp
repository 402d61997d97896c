#include "lib/transport/network_simplex.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace divfit {

NetworkSimplex::NetworkSimplex(const std::vector<std::int64_t>& masses, int source_count)
    : source_count_(source_count),
      potentials_(masses.size() + 1),
      order_(masses.size() + 1),
      places_(masses.size() + 1),
      moved_(masses.size() + 1) {
  const auto count = static_cast<int>(masses.size());
  for (const std::int64_t mass : masses) nodes_.push_back({count, 1, mass, 0});
  nodes_.push_back({count, count + 1, 0, 0});
  order_[0] = count;
  std::iota(order_.begin() + 1, order_.end(), 0);
  std::iota(places_.begin(), places_.end() - 1, 1);
  for (int index = 0; index < count; ++index)
    arcs_.push_back(is_source(index) ? Arc{index, count, 0} : Arc{count, index, 0});
}

void NetworkSimplex::set_root_costs(const std::vector<double>& tolls, double penalty) {
  for (int index = 0; index < root(); ++index) {
    // One side bears all of the penalty, so that it leaves the potentials once all mass has a
    // route.
    arcs_[index].cost = tolls[index] + (is_source(index) ? 0 : penalty);
    if (nodes_[index].parent == root()) nodes_[index].cost = arcs_[index].cost;
  }
  refresh_potentials();
}

std::int64_t NetworkSimplex::unrouted() const {
  std::int64_t total = 0;
  for (int source = 0; source < source_count_; ++source) {
    if (nodes_[source].parent == root()) total += nodes_[source].flow;
  }
  return total;
}

// Clears the rounding that pivots have gathered.
void NetworkSimplex::refresh_potentials() {
  double largest = 0;
  for (std::size_t place = 1; place < order_.size(); ++place) {
    const int index = order_[place];
    const Node& own = nodes_[index];
    potentials_[index] = potentials_[own.parent] + (is_source(index) ? own.cost : -own.cost);
    largest = std::max(largest, std::abs(potentials_[index]));
  }
  tolerance_ = 3e-14 * largest;
}

// The best of the next block of arcs that has any saving.
const NetworkSimplex::Arc* NetworkSimplex::entering_arc() {
  const auto block = static_cast<std::size_t>(std::sqrt(arcs_.size()) / 2) + 16;
  const Arc* best = nullptr;
  double least = -tolerance_;
  for (std::size_t seen = 0; seen < arcs_.size() && !best;) {
    const std::size_t end = std::min(next_arc_ + block, arcs_.size());
    for (std::size_t i = next_arc_; i < end; ++i) {
      const Arc& arc = arcs_[i];
      const double reduced = arc.cost - potentials_[arc.source] + potentials_[arc.target];
      if (reduced >= least) continue;
      least = reduced;
      best = &arc;
    }
    seen += end - next_arc_;
    next_arc_ = end == arcs_.size() ? 0 : end;
  }
  return best;
}

bool NetworkSimplex::solve(std::int64_t& pivots_left) {
  for (bool changed = true; changed;) {
    changed = false;
    for (std::size_t run = 0; run < 4 * nodes_.size(); ++run) {
      const Arc* arc = entering_arc();
      if (!arc) break;
      if (pivots_left-- <= 0) return false;
      pivot(*arc);
      changed = true;
    }
    refresh_potentials();
  }
  return true;
}

void NetworkSimplex::pivot(const Arc& arc) {
  // Flow runs down from the join to the source, over the arc, and up from the target. Of the arcs
  // that it empties first, the last on that round leaves, which rules out cycling (Cunningham).
  int ends[2] = {arc.source, arc.target};
  int blockers[2] = {-1, -1};
  std::int64_t room[2] = {std::numeric_limits<std::int64_t>::max(),
                          std::numeric_limits<std::int64_t>::max()};
  const int target_place = places_[arc.target];
  while (static_cast<unsigned>(target_place - places_[ends[0]]) >=
         static_cast<unsigned>(nodes_[ends[0]].size)) {
    const Node& own = nodes_[ends[0]];
    if (is_source(ends[0]) && own.flow < room[0]) {
      room[0] = own.flow;
      blockers[0] = ends[0];
    }
    ends[0] = own.parent;
  }
  const int join = ends[0];
  for (; ends[1] != join; ends[1] = nodes_[ends[1]].parent) {
    if (is_source(ends[1]) || nodes_[ends[1]].flow > room[1]) continue;
    room[1] = nodes_[ends[1]].flow;
    blockers[1] = ends[1];
  }

  const bool source_moves = room[0] < room[1];
  const std::int64_t flow = std::min(room[0], room[1]);
  if (flow > 0) {
    for (int at = arc.source; at != join; at = nodes_[at].parent)
      nodes_[at].flow += is_source(at) ? -flow : flow;
    for (int at = arc.target; at != join; at = nodes_[at].parent)
      nodes_[at].flow += is_source(at) ? flow : -flow;
  }
  const int top = blockers[source_moves ? 0 : 1];
  const int inner = source_moves ? arc.source : arc.target;
  const int outer = source_moves ? arc.target : arc.source;
  const int size = nodes_[top].size;
  for (int at = nodes_[top].parent; at != join; at = nodes_[at].parent) nodes_[at].size -= size;
  for (int at = outer; at != join; at = nodes_[at].parent) nodes_[at].size += size;
  const double reduced = arc.cost - potentials_[arc.source] + potentials_[arc.target];
  rehang(top, inner, outer, {outer, size, flow, arc.cost}, source_moves ? reduced : -reduced);
}

// Cuts off the subtree under `top`, turns it so that `inner` is its head, and hangs it from
// `outer`.
void NetworkSimplex::rehang(int top, int inner, int outer, Node link, double shift) {
  const int size = link.size;
  const auto in_order = [&](int place) { return order_.begin() + place; };
  auto filled = moved_.begin();
  int done_begin = places_[inner];
  int done_end = done_begin;
  for (int at = inner;;) {
    const Node old = std::exchange(nodes_[at], link);
    filled = std::copy(in_order(places_[at]), in_order(done_begin), filled);
    filled = std::copy(in_order(done_end), in_order(places_[at] + old.size), filled);
    if (at == top) break;
    done_begin = places_[at];
    done_end = done_begin + old.size;
    link = {at, size - old.size, old.flow, old.cost};
    at = old.parent;
  }
  for (int i = 0; i < size; ++i) potentials_[moved_[i]] += shift;

  const int from = places_[top];
  const int to = places_[outer] + 1;
  if (to <= from) {
    std::copy_backward(in_order(to), in_order(from), in_order(from + size));
  } else {
    std::copy(in_order(from + size), in_order(to), in_order(from));
  }
  std::copy(moved_.begin(), filled, in_order(to <= from ? to : to - size));
  const int* order = order_.data();
  int* places = places_.data();
#pragma GCC unroll 4
  for (int place = std::min(to, from), end = std::max(to, from + size); place < end; ++place)
    places[order[place]] = place;
}

}  // namespace divfit
