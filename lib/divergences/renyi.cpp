#include "divfit/divergences/renyi.hpp"

#include <boost/math/tools/minima.hpp>
#include <cmath>

#include "lib/core/checks.hpp"
#include "lib/core/estimates.hpp"
#include "lib/divergences/density_pair.hpp"
#include "lib/divergences/gaussian_pair.hpp"
#include "lib/nodes/line_integral.hpp"
#include "lib/nodes/nodes.hpp"
#include "lib/nodes/panels.hpp"

namespace divfit {
namespace {

Estimate order_zero(const DensityPair& pair) {
  const Estimate missed =
      pair.integral([](const VectorView& log_p, const VectorView& log_q, VectorOut values) {
        for (Index i = 0; i < values.size(); ++i)
          values[i] = log_p[i] == -infinity ? std::exp(log_q[i]) : 0;
      });
  if (missed.value + missed.error < 0.5)
    return transformed(missed, [](double mass) { return 0 - std::log1p(-mass); });
  Estimate shared = pair.log_moment(0);
  shared.value = -shared.value;
  return shared;
}

// The best of a fine grid, polished; or +inf if the ratio is still rising at the end of a tail.
Estimate largest_log_ratio_on_line(const Distribution& p, const Distribution& q) {
  const auto log_ratio = [&](double x) {
    const double log_p = p.log_density(x);
    const double log_q = q.log_density(x);
    // Far out, two huge logarithms differ by their rounding alone.
    const bool is_rounding = std::abs(log_p) > 1e6 && std::abs(log_p / log_q - 1) < 1e-9;
    return log_p == -infinity || is_rounding || std::isnan(log_p - log_q) ? -infinity
                                                                          : log_p - log_q;
  };
  const Line line = line_under({&p, &q});
  const Vector inside = panel_rule(line.marks, 2).points;
  std::vector<double> grid(inside.begin(), inside.end());
  grid.append_range(line.marks);
  const auto rises_towards = [&](double anchor, double start, double end) {
    constexpr int steps = 400;
    for (int step = 0; step <= steps; ++step) {
      grid.push_back(anchor + start * std::pow(end / start, static_cast<double>(step) / steps));
    }
    const double last = log_ratio(grid.back());
    const double before = log_ratio(grid[grid.size() - 2]);
    return last == infinity || (before > -infinity && last > before + 1e-6);
  };
  const double width = line.marks.back() - line.marks.front();
  bool unbounded = false;
  for (const double side : {-1, 1}) {
    if (!(side < 0 ? line.open_below : line.open_above)) continue;
    unbounded |= rises_towards(line.marks.front() + width / 2, side * width / 2,
                               side * std::min(1e40 * width, 1e305));
  }
  for (const SingularEdge& edge : line.edges) {
    unbounded |= rises_towards(edge.at, edge.side * width, edge.side * edge.nearest);
  }
  if (unbounded) return {infinity, 0, "search"};

  std::ranges::sort(grid);
  grid.erase(std::unique(grid.begin(), grid.end()), grid.end());
  const auto best = std::ranges::max_element(grid, {}, log_ratio);
  const double low = best == grid.begin() ? *best : best[-1];
  const double high = best + 1 == grid.end() ? *best : best[1];
  const auto falling = [&](double share) { return -log_ratio(std::lerp(low, high, share)); };
  const double polished = -boost::math::tools::brent_find_minima(falling, 0.0, 1.0, 26).second;
  return {std::max({log_ratio(*best), polished, 0.0}), 0, "search"};
}

Estimate order_infinity(const DensityPair& pair) {
  const Distribution& p = pair.p();
  const Distribution& q = pair.q();
  if (pair.p_escapes()) return {infinity, 0, "unequal supports"};
  const auto* p_normal = dynamic_cast<const Gaussian*>(&p);
  const auto* q_normal = dynamic_cast<const Gaussian*>(&q);
  if (p_normal && q_normal) return closed_form(gaussian_largest_log_ratio(*p_normal, *q_normal));
  if (p.dimension() > 1) {
    reject("renyi(order=inf): above one dimension, p and q must both be Gaussian or both uniform");
  }
  if (p.kind() == Kind::continuous) return largest_log_ratio_on_line(p, q);

  // The listed atoms leave out masses that underflow, where the ratio may yet be largest.
  const Matrix listed = cover({&p, &q}, 0, 0).points;
  const Bounds box = p.bounds();
  Vector points(listed.size() + 2);
  points << listed, box.lower[0], std::isinf(box.upper[0]) ? 1e15 : box.upper[0];
  const Eigen::ArrayXd log_p = p.log_densities(points);
  const Eigen::ArrayXd ratios =
      (log_p == -infinity).select(-infinity, log_p - q.log_densities(points).array());
  const bool unbounded = std::isinf(box.upper[0]) && ratios[points.size() - 1] > 1e3;
  return {unbounded ? infinity : std::max(ratios.maxCoeff(), 0.0), 0, "exact maximum"};
}

}  // namespace

Renyi::Renyi(double order) : AlphaDivergence(order) {
  if (std::isnan(order) || order < 0) reject("Renyi: order is {}, but must be 0 or more", order);
}

std::string Renyi::name() const { return fmt::format("renyi(order={})", order()); }

void Renyi::terms(const VectorView& log_p, const VectorView& log_q, VectorOut values,
                  VectorOut slopes) const {
  if (order() == 0 || order() == infinity) {
    reject("Renyi: order is {}, but a fit needs one that is positive and finite", order());
  }
  AlphaDivergence::terms(log_p, log_q, values, slopes);
}

Estimate Renyi::between(const Distribution& p, const Distribution& q,
                        const MeasureOptions& options) const {
  if (order() > 0 && order() < infinity) return AlphaDivergence::between(p, q, options);
  const DensityPair pair(p, q, *this, options.seed);
  if (pair.is_disjoint()) return {infinity, 0, "disjoint supports"};
  return order() == 0 ? order_zero(pair) : order_infinity(pair);
}

}  // namespace divfit
