// Budgets, starts, refusals, the choice of k, and what a result must not depend on.
#include <future>

#include "divfit/distributions/kernel_density.hpp"
#include "divfit/distributions/samples.hpp"
#include "divfit/divergences/frechet.hpp"
#include "divfit/fit/fit.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/families.hpp"

namespace divfit {
namespace {
using namespace testing_data;

Mixture three_clusters() {
  return {{0.5, 0.3, 0.2}, {correlated_triple(), correlated_triple(5), correlated_triple(-6)}};
}

TEST(Budgets, RunningOutKeepsTheBestPointSoFar) {
  const Fit stopped = fit(Gamma(3, 1), StudentTFamily{}, Hellinger{}, {.max_iterations = 2});
  EXPECT_EQ(stopped.status, Status::out_of_budget);
  EXPECT_EQ(stopped.trace.size(), 2);
  EXPECT_LT(stopped.divergence.value,
            hellinger(Gamma(3, 1), StudentTFamily{}.start(Gamma(3, 1))).value);
  EXPECT_EQ(fit(two_modes(), GaussianFamily{}, Hellinger{}, {.max_seconds = 1e-9}).status,
            Status::out_of_budget);
  EXPECT_EQ(fit(two_modes(), GaussianFamily{}, Hellinger{}, {.max_evaluations = 3}).status,
            Status::out_of_budget);
}

TEST(Budgets, ProgressCanCancel) {
  const Fit result = fit(Samples(three_clusters().draws(500)), MixtureFamily(GaussianFamily{}),
                         ForwardKl{}, {.progress = [](const Progress&) { return false; }});
  EXPECT_EQ(result.status, Status::cancelled);
}

TEST(Starts, AnEarlierFitChoosesTheLocalOptimum) {
  const Fit result = fit(two_modes(), GaussianFamily{}, ReverseKl{}, {.start = Gaussian(2.5, 1)});
  EXPECT_NEAR(result.divergence.value, 0.915605, 1e-6);
}

TEST(Starts, TheHeaviestOfManyModesIsFound) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Random random(seed);
    const Vector weights = 1 + random.uniforms(9, 1).array();
    std::vector<AnyDistribution> modes;
    modes.reserve(9);
    for (int k = 0; k < 9; ++k) modes.emplace_back(Gaussian(40.0 * k, 0.1 + random.uniform()));
    const Fit result = fit(Mixture(weights / weights.sum(), modes), GaussianFamily{}, ReverseKl{});
    EXPECT_NEAR(result.divergence.value, -std::log(weights.maxCoeff() / weights.sum()), 1e-8);
  }
}

TEST(Refusals, GiveTheReasonAndAnAlternative) {
  EXPECT_REJECTED(fit(Gaussian(0, 1), PoissonFamily{}), "use wasserstein or mmd");
  EXPECT_REJECTED(fit(Samples::of({1, 2.5}), PoissonFamily{}), "the value 2.5");
  EXPECT_REJECTED(fit(correlated_pair(), GammaFamily{}), "one dimension");
  EXPECT_REJECTED(fit(Gaussian(0, 1), CategoricalFamily{}, Wasserstein{}), "histogram");
  EXPECT_REJECTED(fit(Gaussian(0, 1), GaussianFamily{}, Frechet{}), "not minimised");
  EXPECT_REJECTED(fit(correlated_pair(), GaussianFamily{{.mean = {1, 2, 3}}}), "mean has size 3");
  EXPECT_REJECTED(compare(Samples::of({1, 2, 4}), {GaussianFamily{}, PoissonFamily{}}),
                  "cannot be ranked");
}

TEST(Statuses, ABoxCannotCoverSmoothedSamplesAndDoesNotTry) {
  const KernelDensity smoothed{Samples(Random(1).uniforms(200, 2))};
  const Fit result = fit(smoothed, UniformFamily{}, Jeffreys{});
  EXPECT_EQ(result.status, Status::no_finite_optimum);
  EXPECT_EQ(result.evaluations, 0);
}

TEST(Statuses, SayWhenThereIsNoOptimum) {
  EXPECT_EQ(fit(StudentT(1), GaussianFamily{}).status, Status::no_finite_optimum);
  EXPECT_EQ(fit(Gamma(2, 1), GaussianFamily{}, ReverseKl{}).status, Status::no_finite_optimum);
  EXPECT_EQ(fit(Samples::of({-1, 2, 3}), GammaFamily{}).status, Status::no_finite_optimum);
  EXPECT_THAT(fit(Uniform(0, 1), StudentTFamily{}).reason, ::testing::HasSubstr("fit a Gaussian"));
  EXPECT_EQ(fit(Samples::of({3, 3, 3}), GaussianFamily{}).status, Status::degenerate);
}

TEST(ComponentCount, IsChosenByBicOrByTheGain) {
  const MixtureFamily gaussians{GaussianFamily{}};
  EXPECT_EQ(fit(Samples(three_clusters().draws(3000)), gaussians).distribution.as<Mixture>().size(),
            3);
  EXPECT_EQ(fit(Samples(Gaussian(0, 1).draws(3000)), gaussians).distribution.as<Mixture>().size(),
            1);
  EXPECT_EQ(fit(two_modes(), gaussians, Hellinger{}).distribution.as<Mixture>().size(), 2);
}

TEST(Mixtures, FitSamplesAtLeastAsWellAsTheirSource) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    const Index k = 2 + random.below(5);
    const Index dimension = 1 + random.below(5);
    const Vector weights = 0.05 + random.uniforms(k, 1).array().square();
    std::vector<AnyDistribution> parts;
    parts.reserve(k);
    for (Index c = 0; c < k; ++c) {
      const Vector mean = 4 * random.normals(dimension, 1);
      const Vector scales = 0.3 + random.uniforms(dimension, 1).array();
      parts.emplace_back(Gaussian::low_rank(mean, scales, random.normals(dimension, 1)));
    }
    const Mixture source(weights / weights.sum(), parts);
    const Samples data(source.draws(2000, seed));
    const Fit result = fit(data, MixtureFamily(GaussianFamily{}, {.k = k}));
    EXPECT_LE(result.divergence.value, -source.log_densities(data.points()).mean())
        << "seed " << seed;
  }
}

TEST(Mixtures, KeepHeldWeights) {
  const Fit result = fit(two_modes(), MixtureFamily(GaussianFamily{}, {.weights = {0.5, 0.5}}));
  EXPECT_EQ(result.distribution.as<Mixture>().weights(), (Vector{{0.5, 0.5}}));
  EXPECT_NEAR(result.divergence.value, 0.6 * std::log(1.2) + 0.4 * std::log(0.8), 1e-3);
}

TEST(Invariance, ToThreadsAndToOtherFitsRunningAtOnce) {
  const Samples data(three_clusters().draws(20000));
  const auto run = [&](int threads) {
    return fit(data, MixtureFamily(GaussianFamily{}, {.k = 3}), ForwardKl{}, {.threads = threads})
        .distribution->covariance();
  };
  const Matrix alone = run(1);
  std::vector<std::future<Matrix>> others;
  others.reserve(4);
  for (int i = 0; i < 4; ++i) others.push_back(std::async(std::launch::async, run, 0));
  for (auto& other : others) EXPECT_EQ(other.get(), alone);
}

TEST(Invariance, ToTheUnitsAndOriginOfEachColumn) {
  const Matrix points = three_clusters().draws(1000);
  const Vector units{{1e-100, 1, 1e100}};
  const Matrix moved = (points.array() + 1000).matrix() * units.asDiagonal();
  const MixtureFamily family(GaussianFamily{}, {.k = 3});
  EXPECT_NEAR(fit(Samples(moved), family).divergence.value,
              fit(Samples(points), family).divergence.value, 1e-7);
}

TEST(Boundaries, AreReachedWhenTheRestOfTheMassUnderflows) {
  const Fit result = fit(Table::from_logits({0, -1e9}), PoissonFamily{}, Wasserstein{2});
  EXPECT_EQ(result.distribution->mean()[0], 0);
}

TEST(Boundaries, DoNotTrapABetaWhoseTargetIsWider) {
  // Reverse KL to a nearly flat density is least where the entropy is greatest.
  for (const double mean : {-2.0, 0.9, 3.0}) {
    const Fit result = fit(Gaussian(mean, 1e3), BetaFamily{}, ReverseKl{});
    EXPECT_NEAR(result.distribution.as<Beta>().alpha(), 1, 1e-3);
    EXPECT_NEAR(result.distribution.as<Beta>().beta(), 1, 1e-3);
  }
  EXPECT_REJECTED(fit(Gaussian(3, 1e-17), UniformFamily{}, Hellinger{}), "spacing of doubles");
}

}  // namespace
}  // namespace divfit
