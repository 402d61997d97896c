#include "divfit/divergences/mmd.hpp"

#include <cmath>
#include <utility>

#include "divfit/distributions/mixture.hpp"
#include "divfit/distributions/samples.hpp"
#include "lib/core/checks.hpp"
#include "lib/core/estimates.hpp"
#include "lib/core/parallel.hpp"
#include "lib/divergences/embedding.hpp"
#include "lib/nodes/line_integral.hpp"
#include "lib/nodes/nodes.hpp"
#include "lib/nodes/sobol.hpp"

namespace divfit {
namespace {

// p − q, split into what has an exact embedding and the densities that need nodes.
struct Difference {
  Embedding exact;
  std::vector<WeightedPart> densities;

  void add(const Distribution& whole, double sign, const Mmd& kernel) {
    for (const auto [share, part] : parts_of(whole)) {
      const double weight = sign * share;
      const auto* normal = dynamic_cast<const Gaussian*>(part);
      if (const auto* samples = dynamic_cast<const Samples*>(part)) {
        exact.add({samples->points(), weight * samples->weights()});
      } else if (part->kind() != Kind::continuous) {
        Atoms atoms = part->atoms();
        exact.add({std::move(atoms.points), weight * atoms.masses});
      } else if (normal && !kernel.kernel()) {
        exact.normals.push_back({weight, normal});
      } else {
        densities.push_back({weight, part});
      }
    }
  }
};

// A pole can hold much of the mass nearer than doubles resolve, so beside one the CDF is used.
Embedding::Cloud quadrature_cloud(const Distribution& density, int resolution) {
  Nodes nodes = cover({&density}, resolution, 0);
  Vector masses = nodes.masses(density);
  masses = (masses.array() < infinity).select(masses, 0);
  const Line line = line_under({&density});
  for (const SingularEdge& edge : line.edges) {
    if (density.log_density(edge.at) < infinity) continue;
    const auto distance = [&](double x) { return std::abs(x - edge.at); };
    double end = edge.at;
    for (const double mark : line.marks) {
      if (distance(mark) <= edge.zone() && distance(mark) > distance(end)) end = mark;
    }
    for (Index i = 0; i < masses.size(); ++i) {
      if (distance(nodes.points(i, 0)) < distance(end)) masses[i] = 0;
    }
    masses[edge.side > 0 ? 0 : masses.size() - 1] +=
        edge.side > 0 ? density.cdf(end) : 1 - density.cdf(end);
  }
  return {std::move(nodes.points), masses / masses.sum()};
}

Estimate norm_by_quadrature(const Difference& difference, const Mmd& kernel) {
  // The RBF kernel takes linear time on a line, and any other quadratic.
  const Index most_nodes = kernel.kernel() ? 1024 : 65536;
  Estimate result{infinity, 0, "quadrature"};
  for (int resolution = 0;; ++resolution) {
    Embedding embedding = difference.exact;
    Index count = 0;
    for (const auto [weight, part] : difference.densities) {
      Embedding::Cloud cloud = quadrature_cloud(*part, resolution);
      cloud.weights *= weight;
      count += cloud.weights.size();
      embedding.add(std::move(cloud));
    }
    const double coarser = std::exchange(result.value, squared_norm(embedding, kernel).value);
    result.error = std::abs(result.value - coarser);
    if (resolution > 0 && (result.error <= 1e-10 * result.value + 1e-15 || count > most_nodes))
      return result;
  }
}

// The product of two independent stand-ins for p − q has no bias, as a stand-in's own norm would.
Estimate norm_by_draws(const Difference& difference, const Mmd& kernel, const PairLimit& limit) {
  const Index count = kernel.kernel() ? 512 : 2048;
  const auto draws = [&](std::uint64_t stream) {
    Embedding embedding;
    for (const auto [weight, part] : difference.densities) {
      const Matrix uniforms =
          sobol_points(count, part->dimension(), Random(limit.seed, stream).bits());
      embedding.add({part->from_unit_cube(uniforms), Vector::Constant(count, weight / count)});
    }
    return embedding;
  };
  const Estimate own = squared_norm(difference.exact, kernel, limit);
  Vector replicates = Vector::Constant(8, own.value);
  for (Index i = 0; i < replicates.size(); ++i) {
    const Embedding first = draws(2 * i);
    const Embedding second = draws(2 * i + 1);
    const PairLimit share{limit.pairs / 16, Random(limit.seed, 2 * replicates.size() + i).bits()};
    replicates[i] += inner_product(first, second, kernel) +
                     inner_product(first, difference.exact, kernel, share) +
                     inner_product(second, difference.exact, kernel, share);
  }
  Estimate result = mean_of(replicates, "quasi-Monte Carlo");
  result.error = std::hypot(result.error, own.error);
  return result;
}

Estimate squared_mmd(const Distribution& p, const Distribution& q, const Mmd& kernel,
                     const PairLimit& limit) {
  Difference difference;
  difference.add(p, 1, kernel);
  difference.add(q, -1, kernel);
  if (difference.densities.empty()) return squared_norm(difference.exact, kernel, limit);
  return p.dimension() == 1 ? norm_by_quadrature(difference, kernel)
                            : norm_by_draws(difference, kernel, limit);
}

// What leaving out each draw's pairing with itself adds to MMD².
double self_pairing_correction(const Distribution& distribution, const Mmd& kernel) {
  const auto* samples = dynamic_cast<const Samples*>(&distribution);
  if (!samples) return 0;
  const Vector& weights = samples->weights();
  // A whole-number weight stands for that many draws.
  const auto draws = samples->sample_size();
  const Vector own = draws ? Vector(weights / *draws) : Vector(weights.cwiseAbs2());
  if (own.sum() > 1 - 1e-12)
    reject("unbiased mmd: {} hold one draw, but need two", samples->describe());
  double diagonal = 0;
  for (Index i = 0; i < own.size() && kernel.kernel(); ++i) {
    const Vector point = samples->points().row(i);
    diagonal += own[i] * kernel.kernel()(point, point);
  }
  const double all_pairs = squared_norm({{{samples->points(), weights}}, {}}, kernel).value;
  return (all_pairs * own.sum() - diagonal) / (1 - own.sum());
}

// Says which γ the median rule chose.
Estimate naming_gamma(Estimate estimate, const Mmd& given, const Mmd& settled) {
  if (given.gamma() != settled.gamma())
    estimate.method += fmt::format(", gamma {:.6g} by the median rule", *settled.gamma());
  return estimate;
}

}  // namespace

Mmd::Mmd(double gamma) : gamma_(gamma) { require_positive("Mmd: gamma", gamma); }

Mmd::Mmd(Kernel kernel) : kernel_(std::move(kernel)) {
  if (!kernel_) reject("Mmd: kernel is empty, but must be a function");
}

std::string Mmd::name() const { return gamma_ ? fmt::format("mmd(gamma={})", *gamma_) : "mmd"; }

Estimate Mmd::between(const Distribution& p, const Distribution& q,
                      const MeasureOptions& options) const {
  return mmd_within(p, q, *this, {0x1p35, options.seed});
}

Estimate mmd_within(const Distribution& p, const Distribution& q, const Mmd& kernel,
                    const PairLimit& limit) {
  const Mmd settled = kernel.resolved(p, q);
  return naming_gamma(root_of(squared_mmd(p, q, settled, limit), 2), kernel, settled);
}

Estimate unbiased_squared_mmd(const Distribution& p, const Distribution& q, const Mmd& kernel,
                              const MeasureOptions& options) {
  require_size("unbiased mmd: a point of q", q.dimension(), p.dimension());
  Estimate estimate;
  with_threads(options.threads, [&] {
    const Mmd settled = kernel.resolved(p, q);
    const double correction =
        self_pairing_correction(p, settled) + self_pairing_correction(q, settled);
    estimate = naming_gamma(squared_mmd(p, q, settled, {.seed = options.seed}), kernel, settled);
    estimate.value += correction;
  });
  return estimate;
}

}  // namespace divfit
