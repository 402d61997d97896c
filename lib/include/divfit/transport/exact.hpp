// Exact optimal transport by the network simplex method, with the plan and a proof of optimality.
#pragma once

#include <cstdint>
#include <vector>

#include "divfit/distributions/samples.hpp"

namespace divfit {

struct TransportOptions {
  // 0 allows 1,000 for each source and target, some fifty times the usual need.
  std::int64_t max_pivots = 0;
  // 0 uses every core.
  int threads = 0;
};

struct TransportPlan {
  struct Move {
    Index source;
    Index target;
    double mass;
  };

  // False if the pivots ran out. The moves then still carry all the mass, at too high a cost.
  bool optimal = false;
  // Σ mass × cost over the moves.
  double cost = 0;
  // No plan costs less: it is Σ p·source_prices + Σ q·target_prices, and every pair has been
  // checked to cost at least the sum of its two prices.
  double lower_bound = 0;
  std::vector<Move> moves;
  Vector source_prices;
  Vector target_prices;
};

// costs(i, j) is the cost of moving a unit from source i to target j; +inf forbids the move.
// The masses p and q each sum to 1.
TransportPlan transport(Numbers p, Numbers q, const MatrixView& costs,
                        const TransportOptions& options = {});

// With the cost ‖x − y‖^order, so that the Wasserstein distance is cost^(1/order).
TransportPlan transport(const Samples& p, const Samples& q, double order,
                        const TransportOptions& options = {});

}  // namespace divfit
