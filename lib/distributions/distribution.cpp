#include "divfit/distributions/distribution.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <ostream>

#include "divfit/core/limits.hpp"
#include "divfit/distributions/gaussian.hpp"
#include "divfit/distributions/log_densities.hpp"
#include "lib/core/checks.hpp"
#include "lib/core/parallel.hpp"
#include "lib/distributions/argument_checks.hpp"
#include "lib/kernels/elementwise.hpp"
#include "lib/nodes/nodes.hpp"
#include "lib/numerics/moments.hpp"

namespace divfit {
namespace {

// Doubles and these integers have the same order, so bisecting them ends soon at any scale.
std::int64_t rank_of(double x) {
  const auto magnitude = std::bit_cast<std::int64_t>(std::abs(x));
  return x < 0 ? -magnitude : magnitude;
}

double double_at(std::int64_t rank) {
  const auto magnitude = std::bit_cast<double>(std::abs(rank));
  return rank < 0 ? -magnitude : magnitude;
}

// Halves the interval and the count of doubles in it by turns.
double split_bracket(double below, double above, int step) {
  const double middle = std::midpoint(below, above);
  if (step % 3 != 2 && middle > below && middle < above) return middle;
  return double_at(std::midpoint(rank_of(below), rank_of(above)));
}

// The last integer from `start` towards `limit` whose mass does not underflow.
double last_with_mass(const Distribution& distribution, double start, double limit) {
  const double direction = limit < start ? -1 : 1;
  const auto has_mass = [&](double x) { return distribution.log_density(x) > -700; };
  if (std::isfinite(limit) && has_mass(limit)) return limit;
  double reached = start;
  for (double step = 1; step >= 1;) {
    const double next = reached + direction * step;
    if (direction * (limit - next) >= 0 && next != reached && has_mass(next)) {
      reached = next;
      step *= 2;
    } else {
      step /= 2;
    }
  }
  return reached;
}

// Adds marks until the distance from `pole` grows by at most a factor of 3 between neighbours,
// which lets a low-order rule follow a power law.
void refine_geometrically(std::vector<double>& marks, double pole, double least_distance) {
  std::ranges::sort(marks);
  const std::size_t count = marks.size();
  for (std::size_t i = 1; i < count; ++i) {
    const double side = marks[i] > pole ? 1 : -1;
    const auto [near, far] = std::minmax({side * (marks[i - 1] - pole), side * (marks[i] - pole)});
    if (near <= least_distance) continue;
    const double span = std::log(far) - std::log(near);
    const int pieces = static_cast<int>(std::ceil(span / std::log(3)));
    for (int piece = 1; piece < pieces; ++piece) {
      marks.push_back(pole + side * std::exp(std::log(near) + span * piece / pieces));
    }
  }
}

}  // namespace

Vector Distribution::variances() const { return covariance().diagonal(); }

Estimate Distribution::entropy() const {
  return integrate({this}, 0, [&](const Nodes& nodes) {
    const Vector log_p = log_densities(nodes.points);
    Vector masses = log_p + nodes.log_volumes;
    kernels::exp(masses.data(), masses.size(), 0, masses.data());
    return 0 - weighted_sum(masses, log_p);
  });
}

double Distribution::log_density(double x) const {
  require_size("log_density: a point of this distribution", 1, dimension());
  if (std::isnan(x)) reject("log_density: x is nan");
  double result = 0;
  write_log_densities(Eigen::Map<const Matrix>(&x, 1, 1), Eigen::Map<Vector>(&result, 1));
  return result;
}

Vector Distribution::log_densities(const MatrixView& points) const {
  require_size("log_densities: each row of points", points.cols(), dimension());
  Vector result(points.rows());
  const Index block = std::max<Index>(256, 16384 / dimension());
  for_blocks(points.rows(), block, [&](Index begin, Index size) {
    const auto rows = points.middleRows(begin, size);
    if (!std::isfinite(rows.sum())) require_finite("log_densities: points", points);
    write_log_densities(rows, result.segment(begin, size));
  });
  return result;
}

double Distribution::quantile(double probability) const {
  check_quantile_argument(*this, probability);
  const Bounds box = bounds();
  if (probability == 1) return box.upper[0];
  if (cdf(box.lower[0]) >= probability) return box.lower[0];
  double below = box.lower[0];
  double above = box.upper[0];
  // Newton's method on the normal score of the CDF, which is nearly linear, inside a bracket.
  const double score = standard_normal_quantile(probability);
  const bool is_smooth = kind() == Kind::continuous;
  double x = is_smooth ? mean()[0] + std::sqrt(variances()[0]) * score : below;
  for (int step = 0; rank_of(below) + 1 < rank_of(above); ++step) {
    const bool is_inside = x > below && x < above && step < 40;
    if (!is_inside) x = split_bracket(below, above, step);
    const double reached = cdf(x);
    (reached >= probability ? above : below) = x;
    if (!is_smooth) continue;
    const double own_score = standard_normal_quantile(reached);
    const double change =
        (score - own_score) * std::exp(normal_log_density(own_score, 0.0, 1.0) - log_density(x));
    x += change;
    if (std::abs(score - own_score) < 1e-9 && x >= below && x <= above) return x;
  }
  return above;
}

Matrix Distribution::draws(Index count, std::uint64_t seed) const {
  require_count("draws: count", count, 0, limits::entries / dimension());
  Matrix points(count, dimension());
  const Index block = std::max<Index>(64, 8192 / dimension());
  for_blocks(count, block, [&](Index begin, Index size) {
    Random random(seed, begin / block);
    points.middleRows(begin, size) = draw(size, random);
  });
  return points;
}

Matrix Distribution::draw(Index count, Random& random) const {
  return from_unit_cube(random.uniforms(count, dimension()));
}

Matrix Distribution::from_unit_cube(const MatrixView& uniforms) const {
  return uniforms.unaryExpr([this](double probability) { return quantile(probability); });
}

Atoms Distribution::atoms() const {
  if (kind() == Kind::continuous) reject("atoms: the {} is continuous", name());
  const Bounds box = bounds();
  const double centre = std::round(mean()[0]);
  const double first = last_with_mass(*this, centre, box.lower[0]);
  const double last = last_with_mass(*this, centre, box.upper[0]);
  if (last - first >= limits::listed_atoms) {
    reject("{} has mass on {} integers, past the limit of {}", describe(), last - first + 1,
           limits::listed_atoms);
  }
  Atoms listed{Vector::LinSpaced(static_cast<Index>(last - first) + 1, first, last), {}};
  listed.masses = log_densities(listed.points);
  kernels::exp(listed.masses.data(), listed.masses.size(), 0, listed.masses.data());
  return listed;
}

std::vector<double> Distribution::landmarks(Index /*coordinate*/) const {
  const Bounds box = bounds();
  const double median = quantile(0.5);
  std::vector<double> marks = {box.lower[0], median, box.upper[0]};
  for (const double tail : {1e-15, 1e-12, 1e-9, 1e-7, 1e-5, 1e-3, 0.02, 0.1, 0.28}) {
    marks.push_back(quantile(tail));
    marks.push_back(quantile(1 - tail));
  }
  std::erase_if(marks, [](double mark) { return std::abs(mark) > 1e300; });
  refine_geometrically(marks, median, (quantile(0.72) - quantile(0.28)) / 4);
  for (const double edge : {box.lower[0], box.upper[0]}) {
    if (!std::isfinite(edge)) continue;
    // Stands in for quantiles that rounded onto the edge.
    const double least_distance = std::max(1e-290, 2e-15 * std::abs(edge));
    const auto is_on_edge = [&](double mark) { return std::abs(mark - edge) <= least_distance; };
    if (std::ranges::count_if(marks, is_on_edge) > 1) {
      marks.push_back(edge + std::copysign(2 * least_distance, box.lower[0] == edge ? 1 : -1));
    }
    refine_geometrically(marks, edge, least_distance);
  }
  std::ranges::sort(marks);
  marks.erase(std::unique(marks.begin(), marks.end()), marks.end());
  return marks;
}

std::ostream& operator<<(std::ostream& out, const Distribution& distribution) {
  return out << distribution.describe();
}

}  // namespace divfit
