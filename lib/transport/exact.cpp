// The simplex method sees only a few promising arcs for each point. After each solve all pairs are
// priced, and those that would save anything join the list, until none does. The first list comes
// from the prices of the same problem on a quarter of the points.
#include "divfit/transport/exact.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lib/core/checks.hpp"
#include "lib/core/parallel.hpp"
#include "lib/kernels/pricing.hpp"
#include "lib/transport/network_simplex.hpp"
#include "lib/transport/problem.hpp"

namespace divfit {
namespace {

using Prices = std::array<Vector, 2>;

constexpr double total_units = 0x1p60;
constexpr Index most_transport_points = Index{1} << 20;
constexpr int first_offers = 12;
constexpr int later_offers = 4;

struct Offer {
  Index partner = -1;
  double cost = 0;
  double net = infinity;  // the cost less the partner's price
};

// For each member of a side, its `count` best offers with a net cost below its ceiling, best first.
std::vector<Offer> best_offers(const TransportProblem& problem, Side side,
                               const Vector& partner_prices, const Vector& ceilings, int count) {
  std::vector<Offer> offers(problem.count(side) * count);
  const Index length = partner_prices.size();
  problem.for_each_line(side, [&](Index member, const double* costs) {
    Offer* own = &offers[member * count];
    // Each member starts its scan at a different place, so that ties go to different partners.
    const auto start = static_cast<Index>(member * std::uint64_t{2654435761} % length);
    for (const auto& [begin, end] : {std::pair{start, length}, {0, start}}) {
      for (Index at = begin;; ++at) {
        at = kernels::first_cheaper(costs, partner_prices.data(), at, end,
                                    std::min(ceilings[member], own[count - 1].net));
        if (at == end) break;
        const Offer offer{at, costs[at], costs[at] - partner_prices[at]};
        int slot = count - 1;
        for (; slot > 0 && own[slot - 1].net > offer.net; --slot) own[slot] = own[slot - 1];
        own[slot] = offer;
      }
    }
  });
  return offers;
}

// Sets a side's prices as high as the other side's allow, and returns the offers that limit them.
std::vector<Offer> raise_prices(const TransportProblem& problem, Side side, Prices& prices,
                                int count) {
  std::vector<Offer> offers = best_offers(problem, side, prices[opposite(side)],
                                          Vector::Constant(problem.count(side), infinity), count);
  prices[side].resize(problem.count(side));
  for (Index i = 0; i < prices[side].size(); ++i)
    prices[side][i] = offers[i * count].partner < 0 ? 0 : offers[i * count].net;
  return offers;
}

std::vector<std::int64_t> whole_masses(const TransportProblem& problem) {
  std::vector<std::int64_t> units;
  std::int64_t surplus = 0;
  for (const Side side : {sources, targets}) {
    const Vector& masses = problem.masses(side);
    const long double scale = total_units / std::accumulate(masses.begin(), masses.end(), 0.0L);
    for (const double mass : masses) {
      units.push_back(std::max<std::int64_t>(1, std::llround(mass * scale)));
      surplus += side == sources ? units.back() : -units.back();
    }
  }
  *std::max_element(units.begin() + problem.count(sources), units.end()) += surplus;
  return units;
}

double positive_median(std::vector<double> values, double otherwise) {
  std::erase_if(values, [](double value) { return !std::isnormal(value); });
  if (values.empty()) return otherwise;
  std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
  return std::min(values[values.size() / 2], 1e300);
}

class ExactSolver {
 public:
  ExactSolver(const TransportProblem& problem, std::int64_t& pivots_left)
      : problem_(problem),
        pivots_left_(pivots_left),
        source_count_(problem.count(sources)),
        rounding_(total_units * 4e-16 + source_count_ + problem.count(targets)),
        simplex_(whole_masses(problem), source_count_) {}

  enum class Outcome { optimal, out_of_pivots, infeasible };

  Outcome solve() {
    // A route through the root costs a little more than the guessed prices of its ends, which holds
    // the prices near that guess while arcs are few. The penalty passes the scale of the cheap arcs
    // only if it must, so that huge costs that the plan never needs do not swamp the prices.
    const Start start = list_first_arcs();
    double penalty = start.penalty;
    for (Side side = targets;; side = opposite(side)) {
      simplex_.set_root_costs(start.tolls, penalty);
      if (!simplex_.solve(pivots_left_)) return Outcome::out_of_pivots;
      const Prices now = prices();
      const Vector ceilings = now[side].array() - 2 * simplex_.tolerance();
      const bool is_settled =
          list(side, best_offers(problem_, side, now[opposite(side)], ceilings, later_offers)) == 0;
      if (simplex_.unrouted() <= rounding_) {
        if (is_settled) return Outcome::optimal;
      } else if (penalty < 100 * start.cost_scale) {
        penalty *= is_settled ? 8 : 4;
      } else if (is_settled) {
        if (penalty > 1e300) return Outcome::infeasible;
        penalty *= 1e3;
      }
    }
  }

  Prices prices() const {
    Prices result = {Vector(source_count_), Vector(problem_.count(targets))};
    for (int i = 0; i < source_count_; ++i) result[sources][i] = simplex_.potential(i);
    for (int j = 0; j < result[targets].size(); ++j)
      result[targets][j] = -simplex_.potential(source_count_ + j);
    return result;
  }

  std::vector<TransportPlan::Move> moves(bool optimal) const {
    std::vector<TransportPlan::Move> found;
    std::vector<std::pair<int, std::int64_t>> stranded[2];
    for (int index = 0; index < simplex_.root(); ++index) {
      const NetworkSimplex::Node& node = simplex_.node(index);
      if (node.parent == simplex_.root()) {
        stranded[index < source_count_ ? sources : targets].emplace_back(index, node.flow);
      } else {
        add_move(std::min(index, node.parent), std::max(index, node.parent), node.flow, found);
      }
    }
    // An unfinished solve sends what has no route by any route.
    while (!optimal && !stranded[sources].empty() && !stranded[targets].empty()) {
      const std::int64_t flow =
          std::min(stranded[sources].back().second, stranded[targets].back().second);
      add_move(stranded[sources].back().first, stranded[targets].back().first, flow, found);
      for (auto& side : stranded) {
        side.back().second -= flow;
        if (side.back().second == 0) side.pop_back();
      }
    }
    std::ranges::sort(found, {},
                      [](const auto& move) { return std::pair{move.source, move.target}; });
    return found;
  }

 private:
  struct Start {
    double cost_scale = 0;  // of the arcs that the plan is likely to use
    double penalty = 0;
    std::vector<double> tolls;
  };

  void add_move(Index source, Index target_node, std::int64_t flow,
                std::vector<TransportPlan::Move>& found) const {
    const Index target = target_node - source_count_;
    const double mass = flow / total_units;
    const double smaller =
        std::min(problem_.masses(sources)[source], problem_.masses(targets)[target]);
    // Crumbs left by rounding the masses are no part of the plan.
    if (smaller > 0 && (flow > rounding_ || mass > 1e-9 * smaller))
      found.push_back({source, target, mass});
  }

  Index list(Side side, const std::vector<Offer>& offers) {
    const Index each = std::ssize(offers) / problem_.count(side);
    Index added = 0;
    // Rank by rank, so that neighbours in the list do not compete for one point.
    for (Index rank = 0; rank < each; ++rank) {
      for (int member = 0; member < problem_.count(side); ++member) {
        const Offer& offer = offers[member * each + rank];
        if (offer.partner < 0) continue;
        const auto partner = static_cast<int>(offer.partner);
        simplex_.add({side == sources ? member : partner,
                      source_count_ + (side == sources ? partner : member), offer.cost});
        ++added;
      }
    }
    return added;
  }

  // Prices for some of the targets from a smaller problem, and −inf for the rest.
  Vector coarse_target_prices() {
    std::array<std::vector<Index>, 2> members;
    Random random(0);
    for (const Side side : {sources, targets}) {
      const Index step = problem_.count(side) > 100 ? 4 : 1;
      for (Index first = 0; first + step <= problem_.count(side); first += step)
        members[side].push_back(first + random.below(step));
    }
    const TransportProblem smaller = problem_.among(members);
    ExactSolver solver(smaller, pivots_left_);
    if (solver.solve() != Outcome::optimal) return Vector::Zero(problem_.count(targets));
    Vector known = Vector::Constant(problem_.count(targets), -infinity);
    known(members[targets]) = solver.prices()[targets];
    return known;
  }

  Start list_first_arcs() {
    Prices guess;
    guess[targets] =
        simplex_.root() > 400 ? coarse_target_prices() : Vector::Zero(problem_.count(targets));
    raise_prices(problem_, sources, guess, 1);
    std::vector<double> sizes;
    std::vector<double> spreads;
    for (const Side side : {targets, sources}) {
      const int count =
          static_cast<int>(std::min<Index>(first_offers, problem_.count(opposite(side))));
      const std::vector<Offer> offers = raise_prices(problem_, side, guess, count);
      list(side, offers);
      for (std::size_t i = 0; i < offers.size(); i += count) {
        sizes.push_back(std::abs(offers[i].cost));
        spreads.push_back(offers[i + count - 1].net - offers[i].net);
      }
    }
    Start start{.cost_scale = positive_median(sizes, 1e-100)};
    start.penalty = std::min(positive_median(spreads, infinity), start.cost_scale);
    // A guess that rests on huge costs would swamp the prices too.
    const double most = 1e3 * start.cost_scale;
    for (const Side side : {sources, targets}) {
      for (const double price : guess[side]) start.tolls.push_back(std::clamp(price, -most, most));
    }
    return start;
  }

  const TransportProblem& problem_;
  std::int64_t& pivots_left_;
  int source_count_;
  double rounding_;  // the units by which rounded masses may fail to balance
  NetworkSimplex simplex_;
};

TransportPlan solve_exactly(const TransportProblem& problem, std::int64_t max_pivots) {
  if (max_pivots < 0) reject("transport: max_pivots is {}, but must be 0 or more", max_pivots);
  const Index nodes = problem.count(sources) + problem.count(targets);
  require_count("transport: the number of sources and targets", nodes, 2, most_transport_points);
  std::int64_t pivots_left = max_pivots > 0 ? max_pivots : 1000 * nodes;
  ExactSolver solver(problem, pivots_left);
  const ExactSolver::Outcome outcome = solver.solve();
  if (outcome == ExactSolver::Outcome::infeasible) reject("transport: no plan has a finite cost");

  TransportPlan plan{.optimal = outcome == ExactSolver::Outcome::optimal};
  plan.moves = solver.moves(plan.optimal);
  for (const auto [source, target, mass] : plan.moves)
    plan.cost += mass * problem.cost(source, target);
  Prices prices = solver.prices();
  raise_prices(problem, targets, prices, 1);
  plan.lower_bound = std::min(plan.cost, problem.masses(sources).dot(prices[sources]) +
                                             problem.masses(targets).dot(prices[targets]));
  plan.source_prices = std::move(prices[sources]);
  plan.target_prices = std::move(prices[targets]);
  return plan;
}

}  // namespace

TransportPlan transport(Numbers p, Numbers q, const MatrixView& costs,
                        const TransportOptions& options) {
  TransportPlan plan;
  with_threads(options.threads, [&] {
    plan = solve_exactly({std::move(p.values), std::move(q.values), costs}, options.max_pivots);
  });
  return plan;
}

TransportPlan transport(const Samples& p, const Samples& q, double order,
                        const TransportOptions& options) {
  TransportPlan plan;
  with_threads(options.threads, [&] {
    plan = solve_exactly({Atoms{p.points(), p.weights()}, Atoms{q.points(), q.weights()}, order},
                         options.max_pivots);
  });
  return plan;
}

}  // namespace divfit
