#include "divfit/conformance/conformance.hpp"
#include "divfit/distributions/samples.hpp"
#include "lib/nodes/nodes.hpp"
#include "lib/numerics/moments.hpp"
#include "solvers/conformance/faults.hpp"

namespace divfit {
namespace {

void check_moments(Faults& faults, std::string_view source, const Distribution& distribution,
                   const Moments& found, double tolerance) {
  const Vector mean = distribution.mean();
  const Matrix covariance = distribution.covariance();
  if (!covariance.allFinite()) return;
  const Vector sds = distribution.variances().cwiseSqrt();
  for (Index i = 0; i < mean.size(); ++i) {
    faults.require_near(fmt::format("mean[{}] by {}", i, source), found.mean[i], mean[i],
                        tolerance * sds[i]);
    faults.require_near(fmt::format("variances[{}]", i), sds[i] * sds[i], covariance(i, i),
                        1e-12 * covariance(i, i));
    for (Index j = 0; j <= i; ++j) {
      faults.require_near(fmt::format("covariance[{}, {}] by {}", i, j, source),
                          found.covariance(i, j), covariance(i, j),
                          3 * tolerance * sds[i] * sds[j]);
    }
  }
}

void check_density(Faults& faults, const Distribution& distribution) {
  const Nodes nodes = cover({&distribution}, distribution.dimension() == 2 ? 1 : 3, 0);
  const double tolerance = nodes.rule == Rule::quasi_random ? 5e-3 : 1e-5;
  const Vector log_densities = distribution.log_densities(nodes.points);
  const Vector masses = nodes.masses(distribution);
  faults.require_near("the total mass", masses.sum(), 1, tolerance);
  faults.require_near("the entropy", distribution.entropy().value,
                      -weighted_sum(masses, log_densities), 10 * tolerance);
  check_moments(faults, "the density", distribution, weighted_moments(nodes.points, masses, true),
                tolerance);
  if (distribution.dimension() > 1) return;

  // Between neighbouring nodes, the CDF lies between the running sums of their masses.
  double below = 0;
  for (Index i = 0; i < masses.size() && faults.lines.size() < 10; ++i) {
    const double x = nodes.points(i, 0);
    const double slack = nodes.rule == Rule::exact_sum ? 0 : masses[i];
    below += masses[i];
    faults.require_near(fmt::format("cdf({})", x), distribution.cdf(x), below - slack / 2,
                        slack / 2 + tolerance);
  }
}

void check_quantiles(Faults& faults, const Distribution& distribution) {
  faults.require(distribution.cdf(-infinity) == 0 && distribution.cdf(infinity) == 1,
                 "the CDF must run from 0 to 1");
  for (const double probability : {1e-6, 0.03, 0.37, 0.5, 0.81, 0.999}) {
    const double x = distribution.quantile(probability);
    faults.require(distribution.cdf(x) >= probability - 1e-9 &&
                       distribution.cdf(std::nextafter(x, -infinity)) <= probability + 1e-9,
                   fmt::format("quantile({}) must invert the CDF", probability));
  }
}

void check_draws(Faults& faults, const Distribution& distribution) {
  constexpr Index count = 40000;
  const Matrix draws = distribution.draws(count, 1);
  faults.require(draws == distribution.draws(count, 1), "the same seed must give the same draws");
  Random random(2);
  const Bounds box = distribution.bounds();
  for (const Matrix& points :
       {draws, distribution.from_unit_cube(random.uniforms(count / 8, draws.cols()))}) {
    const Samples samples(points);
    const Bounds reached = samples.bounds();
    faults.require(
        (reached.lower.array() >= box.lower.array() && reached.upper.array() <= box.upper.array())
            .all(),
        "draws must lie within the bounds");
    const double error = 1 / std::sqrt(points.rows());
    check_moments(faults, "draws", distribution, {samples.mean(), samples.covariance()}, 6 * error);
    for (double probability = 0.125; distribution.dimension() == 1 && probability < 1;
         probability += 0.25) {
      const double x = distribution.quantile(probability);
      faults.require_near(fmt::format("the share of draws up to {}", x), samples.cdf(x),
                          distribution.cdf(x), 2.5 * error);
    }
  }
}

}  // namespace

std::vector<std::string> check_distribution(const Distribution& distribution) {
  Faults faults{distribution.describe()};
  if (distribution.kind() != Kind::sampled) check_density(faults, distribution);
  if (distribution.dimension() == 1) check_quantiles(faults, distribution);
  check_draws(faults, distribution);
  return faults.lines;
}

}  // namespace divfit
