#include "divfit/divergences/wasserstein.hpp"

#include <cmath>

#include "divfit/divergences/frechet.hpp"
#include "divfit/divergences/sliced_wasserstein.hpp"
#include "divfit/transport/exact.hpp"
#include "lib/core/checks.hpp"
#include "lib/core/estimates.hpp"
#include "lib/distributions/conversions.hpp"
#include "lib/divergences/gaussian_pair.hpp"
#include "lib/transport/line_transport.hpp"
#include "lib/transport/problem.hpp"

namespace divfit {
namespace {

// Past these an exact plan takes too long for a default; `transport` itself goes further.
constexpr Index most_exact_points = 40'000;
constexpr double most_exact_work = 2e10;

std::optional<Estimate> between_clouds(Atoms p, Atoms q, double order) {
  const Index n = p.points.rows();
  const Index m = q.points.rows();
  if (n + m > most_exact_points && std::min(n, m) > 1) return std::nullopt;
  if (static_cast<double>(n) * m * p.points.cols() > most_exact_work) return std::nullopt;
  // In units near the clouds' extent, powers of distances stay in range.
  const auto extent = [&](const Matrix& points) {
    return (points.rowwise() - p.points.row(0)).lpNorm<Eigen::Infinity>();
  };
  const double unit =
      std::ldexp(1, std::ilogb(std::max({extent(p.points), extent(q.points), 1e-290})));
  p.points /= unit;
  q.points /= unit;
  Estimate cost{0, 0, "exact transport"};
  if (std::min(n, m) == 1) {
    if (n == 1) std::swap(p, q);
    cost.value = p.masses.dot(
        (p.points.rowwise() - q.points.row(0)).rowwise().norm().array().pow(order).matrix());
  } else {
    const TransportPlan plan = transport(as_samples(std::move(p)), as_samples(std::move(q)), order);
    cost.value = plan.cost;
    if (!plan.optimal) cost = {plan.cost, plan.cost - plan.lower_bound, "unfinished transport"};
  }
  return transformed(cost, [&](double value) { return unit * std::pow(value, 1 / order); });
}

}  // namespace

Wasserstein::Wasserstein(double order) : order_(order) { require_wasserstein_order(order); }

std::string Wasserstein::name() const { return fmt::format("wasserstein(p={})", order_); }

Estimate Wasserstein::between(const Distribution& p, const Distribution& q,
                              const MeasureOptions& options) const {
  const auto* p_normal = dynamic_cast<const Gaussian*>(&p);
  const auto* q_normal = dynamic_cast<const Gaussian*>(&q);
  if (p_normal && q_normal) {
    if (share_covariance(*p_normal, *q_normal))
      return closed_form((p.mean() - q.mean()).stableNorm());
    if (order_ == 2) return Frechet{}.between(p, q, options);
  }
  if (p.dimension() == 1) return line_wasserstein(p, q, order_);
  if (p.kind() != Kind::continuous && q.kind() != Kind::continuous) {
    if (auto exact = between_clouds(p.atoms(), q.atoms(), order_)) return *std::move(exact);
  }
  Estimate sliced = SlicedWasserstein(order_).between(p, q, options);
  sliced.method += ", a lower bound";
  return sliced;
}

}  // namespace divfit
