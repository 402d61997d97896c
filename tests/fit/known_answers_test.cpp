// Expected values are closed forms, or SciPy's by direct summation or a fine grid.
#include <numbers>

#include "divfit/distributions/samples.hpp"
#include "divfit/fit/fit.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/families.hpp"

namespace divfit {
namespace {
using namespace testing_data;

TEST(KnownAnswers, TheBinomialBeatsTheUniformOnFiveCards) {
  const std::vector<Fit> ranking =
      compare(five_cards(), {DiscreteUniformFamily{}, BinomialFamily{{.n = 4}}});
  EXPECT_NEAR(ranking[0].distribution.as<Binomial>().p(), 0.5, 1e-9);
  EXPECT_NEAR(ranking[0].divergence.value, 0.036249671135, 1e-11);
  EXPECT_EQ(ranking[0].parameter_count, 1);
  EXPECT_EQ(ranking[1].distribution->describe(), "discrete-uniform(0, 4)");
  EXPECT_NEAR(ranking[1].divergence.value, 0.086482844903, 1e-11);
  EXPECT_NEAR(*ranking[1].bic, 18 * std::log(5) + 2 * std::log(9), 1e-10);
}

TEST(KnownAnswers, DirectionChangesWhichFixedCandidateWins) {
  const Table target = Table::from_probabilities({0.495, 0.01, 0.495});
  const std::vector<Candidate> candidates = {Table::from_probabilities({0.99, 0.01, 0}),
                                             DiscreteUniform(0, 2)};
  EXPECT_EQ(compare(target, candidates, ForwardKl{}).front().distribution->name(),
            "discrete-uniform");
  EXPECT_EQ(compare(target, candidates, ReverseKl{}).front().distribution->name(), "table");
}

TEST(KnownAnswers, BinomialForTheSaxonyCounts) {
  const std::vector<std::tuple<AnyDivergence, double, double>> rows = {
      {ForwardKl{}, 0.519215, 0.00793185},     {ReverseKl{}, 0.518805, 0.00717334},
      {JensenShannon{}, 0.519009, 0.00187194}, {Hellinger{}, 0.519017, 0.04335916},
      {Bhattacharyya{}, 0.519017, 0.00188179}, {Wasserstein{1}, 0.516917, 0.10571654},
      {Wasserstein{2}, 0.516917, 0.32514078},  {Mmd{0.5}, 0.517017, 0.03673804}};
  for (const auto& [divergence, p, value] : rows) {
    const Fit result = fit(saxony(), BinomialFamily{{.n = 12}}, divergence);
    EXPECT_EQ(result.status, Status::converged) << result;
    EXPECT_NEAR(result.distribution.as<Binomial>().p(), p, 1e-6) << result;
    EXPECT_NEAR(result.divergence.value, value, 2e-8) << result;
  }
}

TEST(KnownAnswers, OneGaussianFindsTheGlobalOptimumOnTwoModes) {
  struct Row {
    AnyDivergence divergence;
    double mean, sd, value;
  };
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    Random random(seed);
    const double unit = seed == 0 ? 1 : std::exp(8 * random.normal());
    const double origin = seed == 0 ? 0 : 1000 * unit * random.normal();
    const std::vector<Row> rows = {{ForwardKl{}, -0.6, 3.0718, 0.592548},
                                   {ReverseKl{}, -2.9976, 1.0044, 0.510208},
                                   {JensenShannon{}, -2.9956, 1.0081, 0.163652},
                                   {Hellinger{}, -0.8853, 2.9154, 0.430905},
                                   {Bhattacharyya{}, -0.8853, 2.9154, 0.205401},
                                   {Wasserstein{1}, -0.7314, 2.9720, 1.015640},
                                   {Wasserstein{2}, -0.6, 2.8453, 1.157705},
                                   {Mmd{0.5 / unit / unit}, -1.1142, 3.8068, 0.348234}};
    for (const Row& row : rows) {
      const Fit result =
          fit(two_modes(origin, unit), GaussianFamily{}, row.divergence, {.seed = seed});
      const auto& gaussian = result.distribution.as<Gaussian>();
      ASSERT_EQ(result.status, Status::converged) << result;
      ASSERT_NEAR((gaussian.mean()[0] - origin) / unit, row.mean, 5e-4) << result;
      ASSERT_NEAR(gaussian.sds()[0] / unit, row.sd, 5e-4) << result;
      ASSERT_NEAR(result.divergence.value / (row.divergence.get_if<Wasserstein>() ? unit : 1),
                  row.value, 2e-6)
          << result;
    }
  }
}

TEST(KnownAnswers, TwoUniformsByWassersteinEndAtTheCellsOfTwoGrids) {
  // The best weight lies on a crease, since any other moves mass across the gap.
  Vector points(100);
  points << Vector::LinSpaced(30, 0.5, 29.5), Vector::LinSpaced(70, 100.5, 169.5);
  const auto result =
      fit(Samples::of(points), MixtureFamily(UniformFamily{}, {.k = 2}), Wasserstein{2});
  // Each point then stands in the middle of a cell of width 1.
  EXPECT_LT(result.divergence.value, 1.01 / std::sqrt(12)) << result;
}

TEST(KnownAnswers, SymmetricUniformForAStandardGaussian) {
  const std::vector<std::tuple<AnyDivergence, double, double>> rows = {
      {ReverseKl{}, std::numbers::sqrt3, 0.176485208},
      {Hellinger{}, 1.979878, 0.237799104},
      {Wasserstein{2}, 3 * std::numbers::inv_sqrtpi, 0.212297766}};
  for (const auto& [divergence, reach, value] : rows) {
    const Fit result = fit(Gaussian(0, 1), UniformFamily{}, divergence);
    EXPECT_EQ(result.status, Status::converged) << result;
    EXPECT_NEAR(result.distribution.as<Uniform>().lower()[0], -reach, 2e-5) << result;
    EXPECT_NEAR(result.distribution.as<Uniform>().upper()[0], reach, 2e-5) << result;
    EXPECT_NEAR(result.divergence.value, value, 1e-8) << result;
  }
  const Fit forward = fit(Gaussian(0, 1), UniformFamily{}, ForwardKl{});
  EXPECT_EQ(forward.status, Status::no_finite_optimum);
  EXPECT_EQ(forward.divergence.value, infinity);
}

TEST(KnownAnswers, DiagonalGaussianForACorrelatedPair) {
  const GaussianFamily diagonal{{.covariance = Covariance::diagonal}};
  for (const auto& [divergence, variance] :
       {std::pair<AnyDivergence, double>{ForwardKl{}, 1}, {ReverseKl{}, 0.19}}) {
    const Fit result = fit(correlated_pair(), diagonal, divergence);
    EXPECT_LT((result.distribution->variances() - Vector::Constant(2, variance)).norm(), 1e-6)
        << result;
    EXPECT_NEAR(result.divergence.value, 0.830365603, 1e-9);
  }
}

TEST(KnownAnswers, AFreeTableSolvesRewardWithAKlPenalty) {
  const Vector reference{{0.5, 0.3, 0.2}};
  const Vector rewards{{0, 1, 3}};
  const Vector tilted = reference.array() * (rewards.array() / 2).exp();
  const Table target = Table::from_logits(reference.array().log() + rewards.array() / 2);
  const Fit result = fit(target, CategoricalFamily{}, ReverseKl{},
                         {.start = Table::from_probabilities(reference)});
  EXPECT_LT((result.distribution.as<Table>().probabilities() - tilted / tilted.sum()).norm(), 1e-7);
}

TEST(HardFits, ACollapsedComponentRestsOnAReportedFloor) {
  for (const double unit : {1.0, 1e-9, 1e9}) {
    const Fit result = fit(Samples::of(unit * Vector{{0, 0, 0, 4, 5, 6}}),
                           MixtureFamily(GaussianFamily{}, {.k = 2}));
    const auto& mixture = result.distribution.as<Mixture>();
    EXPECT_EQ(result.status, Status::degenerate);
    EXPECT_THAT(result.reason, ::testing::HasSubstr("floor"));
    EXPECT_NEAR(mixture.weights()[0], 0.5, 1e-6);
    EXPECT_THAT((std::vector{mixture.components()[0]->mean()[0] / unit,
                             mixture.components()[1]->mean()[0] / unit}),
                ::testing::UnorderedElementsAre(::testing::DoubleNear(0, 1e-6),
                                                ::testing::DoubleNear(5, 1e-6)));
  }
}

TEST(HardFits, WeightsCountAndHeldParametersStay) {
  const Samples data = Samples::of({0, 4}, {3, 1});
  EXPECT_DOUBLE_EQ(fit(data, GaussianFamily{}).distribution->mean()[0], 1);
  EXPECT_DOUBLE_EQ(fit(data, GaussianFamily{}).distribution->variances()[0], 3);
  const Fit held = fit(data, GaussianFamily{{.mean = 0}});
  EXPECT_EQ(held.distribution->mean()[0], 0);
  EXPECT_DOUBLE_EQ(held.distribution->variances()[0], 4);
  EXPECT_EQ(fit(data, GaussianFamily{{.mean = 0}}, Wasserstein{2}).distribution->mean()[0], 0);
}

TEST(HardFits, BinomialWithUnknownN) {
  const Fit result = fit(Samples::of({2, 3, 3, 4, 5, 7}), BinomialFamily{});
  EXPECT_EQ(result.status, Status::converged);
  EXPECT_EQ(result.distribution.as<Binomial>().n(), 13);
  EXPECT_NEAR(result.distribution.as<Binomial>().p(), 4.0 / 13, 1e-9);
}

TEST(HardFits, BinomialWithALargeUnknownN) {
  const Atoms atoms = Binomial(30'000, 0.4).atoms();
  const Fit result =
      fit(Table::from_counts(atoms.masses).on(atoms.points.col(0)), BinomialFamily{});
  EXPECT_EQ(result.status, Status::converged);
  EXPECT_NEAR(result.distribution.as<Binomial>().n(), 30'000, 5);
  EXPECT_NEAR(result.divergence.value, 0, 1e-8);
}

TEST(HardFits, NoFiniteNWhenTheLimitIsAPoisson) {
  const Fit result = fit(Samples::of({0, 0, 1, 2, 7}), BinomialFamily{});
  EXPECT_EQ(result.status, Status::no_finite_optimum);
  EXPECT_THAT(result.reason, ::testing::HasSubstr("poisson(2)"));
}

TEST(WideIntegers, AreFittedInRuns) {
  // Under W2, the uniform nearest N(0, σ²) reaches 3σ/√π to each side.
  const Fit flat = fit(Poisson(1e8), DiscreteUniformFamily{}, Wasserstein{2});
  const double reach = 3e4 * std::numbers::inv_sqrtpi;
  EXPECT_NEAR(flat.distribution->bounds().lower[0], 1e8 - reach, 10);
  EXPECT_NEAR(flat.distribution->bounds().upper[0], 1e8 + reach, 10);
  // Both are nearly Gaussian, so by symmetry they share a mean.
  for (const AnyDivergence& divergence : std::vector<AnyDivergence>{Hellinger{}, Mmd{}}) {
    const Fit counts = fit(Binomial(4'000'000, 0.5), PoissonFamily{}, divergence);
    EXPECT_NEAR(counts.distribution->mean()[0], 2e6, 1) << divergence->name();
  }
}

}  // namespace
}  // namespace divfit
