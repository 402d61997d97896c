// From one start to the nearest optimum: L-BFGS on the smooth parameters, in a chart that is
// renewed as the fit moves, and a direct search on integers and on the faces of boxes.
#pragma once

#include "divfit/families/family.hpp"
#include "solvers/fit/collapse.hpp"
#include "solvers/minimiser/budget.hpp"
#include "solvers/objectives/objective.hpp"

namespace divfit {

// What every stage of one fit works from.
struct Problem {
  const Distribution& target;
  const Family& family;
  const Divergence& divergence;
  const SpreadFloor& floor;
  Budget& budget;
  std::uint64_t seed;

  // Whether a member that leaves out any of the target's mass is infinitely far from it.
  bool must_cover() const;
};

struct Solution {
  AnyDistribution member;
  double cost = infinity;
  bool is_settled = false;
};

class Descent {
 public:
  // `example` is any member of the family.
  Descent(const Problem& problem, const Distribution& example, Effort effort);

  Solution from(const AnyDistribution& start);
  // The member as it stands.
  Solution score(const AnyDistribution& member);
  // Whether no member can be better.
  bool is_perfect(const Solution& solution) const;

 private:
  Solution smooth_descent(AnyDistribution member);
  bool search_knot(Solution& best, Index index);
  bool search_knot_pair(Solution& best);
  bool try_knot(Solution& best, Index index, const Knot& knot, double value, double least_gain);
  std::vector<Knot> faces_of(const Distribution& member) const;
  const std::vector<double>& target_edges(Index axis);
  double tolerance() const;

  const Problem& problem_;
  Effort effort_;
  std::unique_ptr<Objective> objective_;
  std::vector<std::vector<double>> edges_;
  std::optional<std::pair<double, double>> bulk_;  // the range of nearly all the target
};

}  // namespace divfit
