#include "lib/nodes/nodes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "divfit/distributions/gaussian.hpp"
#include "divfit/distributions/log_densities.hpp"
#include "divfit/distributions/mixture.hpp"
#include "lib/core/checks.hpp"
#include "lib/core/parallel.hpp"
#include "lib/kernels/elementwise.hpp"
#include "lib/nodes/panels.hpp"
#include "lib/nodes/sobol.hpp"

namespace divfit {
namespace {

using Distributions = std::vector<const Distribution*>;

Distributions all_parts(const Distributions& distributions) {
  Distributions parts;
  for (const Distribution* whole : distributions) {
    const auto* guided = dynamic_cast<const Guided*>(whole);
    for (const auto& part : parts_of(guided ? guided->guide() : *whole))
      parts.push_back(part.distribution);
  }
  return parts;
}

const Gaussian* as_gaussian(const Distribution* part) {
  return dynamic_cast<const Gaussian*>(part);
}

Nodes union_of_atoms(const Distributions& distributions) {
  require_size("a point of a discrete distribution", distributions.front()->dimension(), 1);
  std::vector<double> values;
  for (const Distribution* distribution : distributions) {
    const Matrix own = distribution->atoms().points;
    const auto added = values.insert(values.end(), own.data(), own.data() + own.size());
    std::inplace_merge(values.begin(), added, values.end());
  }
  const Index count = std::unique(values.begin(), values.end()) - values.begin();
  return {Eigen::Map<const Vector>(values.data(), count), Vector::Zero(count), Rule::exact_sum};
}

Nodes panel_grid(const Distributions& distributions, int resolution) {
  Nodes nodes{Matrix(1, 0), Vector::Zero(1), Rule::quadrature};
  for (Index j = 0; j < distributions.front()->dimension(); ++j) {
    const std::vector<double> marks = merged_landmarks(distributions, j);
    if (marks.size() < 2) {
      reject("{} is narrower than the spacing of doubles at {}", distributions.front()->describe(),
             marks.front());
    }
    LineRule line = panel_rule(marks, resolution);
    kernels::log(line.weights.data(), line.weights.size(), line.weights.data());
    const Index before = nodes.points.rows();
    Nodes grown{Matrix(before * line.points.size(), j + 1), Vector(before * line.points.size()),
                Rule::quadrature};
    for (Index i = 0; i < line.points.size(); ++i) {
      for (Index row = 0; row < before; ++row) {
        const Index at = i * before + row;
        for (Index column = 0; column < j; ++column)
          grown.points(at, column) = nodes.points(row, column);
        grown.points(at, j) = line.points[i];
        grown.log_volumes[at] = nodes.log_volumes[row] + line.weights[i];
      }
    }
    nodes = std::move(grown);
  }
  return nodes;
}

// Every part places its own nodes, whose `log_masses` are its expectation rule. Dividing by the sum
// of all the parts' densities shares out the space between them.
template <class Place>
Nodes shared_cover(const Distributions& parts, const Vector& log_masses, Rule rule,
                   const Place& place) {
  const Index each = log_masses.size();
  const Index part_count = std::ssize(parts);
  Nodes nodes{Matrix(each * part_count, parts.front()->dimension()), Vector(each * part_count),
              rule};
  parallel_for(part_count, [&](Index k) { nodes.points.middleRows(k * each, each) = place(k); });
  const Vector ones = Vector::Ones(part_count);
  for_blocks(nodes.points.rows(), 1024, [&](Index begin, Index size) {
    Matrix terms(size, part_count);
    for (Index k = 0; k < part_count; ++k) {
      parts[k]->write_log_densities(nodes.points.middleRows(begin, size), terms.col(k));
    }
    kernels::mix(terms.data(), size, part_count, size, ones.data(), &nodes.log_volumes[begin]);
  });
  nodes.log_volumes = log_masses.replicate(part_count, 1) - nodes.log_volumes;
  return nodes;
}

// The trapezoid rule in each Gaussian's own axes, which follows any correlation.
Nodes gaussian_lattices(const Distributions& parts, int resolution) {
  const double step = std::ldexp(0.5, -resolution);
  constexpr double radius = 8.5;
  const auto reach = static_cast<Index>(radius / step);
  Matrix lattice((2 * reach + 1) * (2 * reach + 1), 2);
  Index count = 0;
  for (Index i = -reach; i <= reach; ++i) {
    for (Index j = -reach; j <= reach; ++j) {
      if (i * i + j * j <= reach * reach) lattice.row(count++) << i * step, j * step;
    }
  }
  lattice.conservativeResize(count, 2);
  const Vector log_masses =
      2 * std::log(step) - log_two_pi - 0.5 * lattice.rowwise().squaredNorm().array();
  return shared_cover(parts, log_masses, Rule::quadrature,
                      [&](Index k) { return as_gaussian(parts[k])->from_standard(lattice); });
}

}  // namespace

Vector Nodes::masses(const Distribution& distribution) const {
  Vector found = distribution.log_densities(points) + log_volumes;
  kernels::exp(found.data(), found.size(), 0, found.data());
  return found;
}

std::string method_name(Rule rule) {
  if (rule == Rule::exact_sum) return "exact sum";
  return rule == Rule::quadrature ? "quadrature" : "quasi-Monte Carlo";
}

Nodes quasi_random_cover(const Distributions& distributions, Index count, std::uint64_t seed) {
  const Distributions parts = all_parts(distributions);
  const auto each = static_cast<Index>(
      std::bit_floor(std::max<std::size_t>(count / parts.size(), std::min<Index>(count / 4, 128))));
  // Each part maps the same points, so that equal parts get equal nodes in any order.
  const Matrix uniforms = sobol_points(each, parts.front()->dimension(), seed);
  return shared_cover(parts, Vector::Constant(each, -std::log(each)), Rule::quasi_random,
                      [&](Index k) { return parts[k]->from_unit_cube(uniforms); });
}

Nodes cover(const Distributions& distributions, int resolution, std::uint64_t seed) {
  const Distribution& first = *distributions.front();
  if (first.kind() != Kind::continuous) return union_of_atoms(distributions);
  if (first.dimension() == 1) return panel_grid(distributions, resolution);
  if (first.dimension() > 2)
    return quasi_random_cover(distributions, Index{4096} << resolution, seed);
  const Distributions parts = all_parts(distributions);
  return std::ranges::all_of(parts, as_gaussian) ? gaussian_lattices(parts, resolution)
                                                 : panel_grid(distributions, resolution);
}

}  // namespace divfit
