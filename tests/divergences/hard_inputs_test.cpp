#include "tests/divergences/support.hpp"

namespace divfit {
namespace {

TEST(HardInputs, CloseTablesDoNotCancel) {
  const Table p = pmf({0.375, 0.625});
  const Table q = pmf({0.375 + 0x1p-30, 0.625 - 0x1p-30});
  EXPECT_CLOSE(kl(p, q).value, 1.85037170648314e-18, 1e-13);
  EXPECT_CLOSE(js(p, q).value, 4.62592926697376e-19, 1e-13);
  EXPECT_CLOSE(hellinger(p, q).value, 6.80141843071999e-10, 1e-13);
}

TEST(HardInputs, ZerosAndSubnormalsNeedNoEpsilon) {
  EXPECT_LT(js_distance(pmf({1, 0}), pmf({1, 0x1p-1074})).value, 1e-150);
  EXPECT_CLOSE(kl(pmf({0.25, 0.75, 0}), pmf({0.5, 0.5, 0})).value, 0.130812035941137, 1e-13);
  EXPECT_CLOSE(js(pmf({0.25, 0.75, 0}), pmf({0, 0.5, 0.5})).value, 0.27251488867916, 1e-13);
  EXPECT_EQ(kl(pmf({1e-6, 1 - 1e-6}), pmf({0, 1})).value, infinity);
  EXPECT_CLOSE(
      kl(Table::from_logits({0, 1, -infinity}), Table::from_logits({0, 0, -infinity})).value,
      0.110944071671727, 1e-13);
  EXPECT_CLOSE(kl(Table::from_logits({0, -2000}), Table::from_logits({-2000, 0})).value, 2000,
               1e-13);
}

TEST(HardInputs, ProbabilitiesAreCheckedButMayBeRounded) {
  EXPECT_REJECTED(pmf({0.1, 0.3}), "0.4");
  EXPECT_REJECTED(pmf({-0.1, 1.1}), "[0]");
  const double third = 1.0F / 3;
  EXPECT_CLOSE(
      wasserstein(pmf({third, third, third}), Table::from_counts({1, 1, 1}).on({1, 2, 3})).value, 1,
      1e-14);
}

TEST(HardInputs, DeterminantsDoNotUnderflow) {
  const Gaussian p = Gaussian::full(Vector::Zero(100), 1e-4 * Matrix::Identity(100, 100));
  const Gaussian q = Gaussian::full(Vector::Zero(100), 2e-4 * Matrix::Identity(100, 100));
  EXPECT_CLOSE(kl(p, q).value, 9.65735902799727, 1e-12);
  EXPECT_CLOSE(bhattacharyya(p, q).value, 2.94457589140959, 1e-12);
}

TEST(HardInputs, MixturesHaveAKlWithItsMethodAndError) {
  const Estimate result =
      kl(Mixture({0.5, 0.5}, {Gaussian{-2, 1}, Gaussian{2, 1}}), Gaussian{0, std::sqrt(5)});
  EXPECT_CLOSE(result.value, 0.171998762480183, 1e-12);
  EXPECT_EQ(result.method, "quadrature");
  EXPECT_THAT(result.error, testing::AllOf(testing::Gt(0), testing::Lt(1e-9)));
}

TEST(HardInputs, FrechetTakesSingularAndHugeCovariances) {
  const Matrix u{{1}, {2}, {2}};
  const Matrix v{{2}, {1}, {2}};
  EXPECT_CLOSE(
      frechet(Vector::Zero(3), multiply_a_bt(u, u), Vector::Zero(3), multiply_a_bt(v, v)).value,
      std::sqrt(2), 1e-14);
  const Matrix huge{{2e8, 1e8}, {1e8, 2e8}};
  EXPECT_EQ(frechet(Vector::Zero(2), huge, Vector::Zero(2), huge).value, 0);
}

TEST(HardInputs, UnbiasedMmdIsNotClamped) {
  const Samples x = Samples::of({0, 1});
  EXPECT_CLOSE(unbiased_squared_mmd(x, x, Mmd{0.5}).value, -0.393469340287367, 1e-13);
  EXPECT_EQ(measure(x, x, Mmd{0.5}).value, 0);
}

TEST(HardInputs, TransportSurvivesExtremeCosts) {
  const Vector thirds = Vector::Constant(3, 1.0 / 3);
  const TransportPlan plan =
      transport(thirds, thirds, Matrix{{2, 1, 1e30}, {1, 2, 1e30}, {1e30, 1e30, 0}});
  EXPECT_TRUE(plan.optimal);
  EXPECT_CLOSE(plan.cost, 2.0 / 3, 1e-15);
  EXPECT_CLOSE(plan.lower_bound, 2.0 / 3, 1e-12);

  const SinkhornPlan entropic = sinkhorn({0.5, 0.5}, {0.5, 0.5}, Matrix{{9, 10}, {10, 9}}, 0.01);
  EXPECT_TRUE(entropic.converged);
  EXPECT_CLOSE(entropic.cost, 9, 1e-14);
}

TEST(HardInputs, WassersteinTellsHeightsFromSamplesAndOrderFromPower) {
  EXPECT_EQ(wasserstein(pmf({1, 0, 0}), pmf({0, 0, 1})).value, 2);
  EXPECT_EQ(wasserstein(Samples::of({1, 0, 0}), Samples::of({0, 0, 1})).value, 0);
  const Samples origin(Matrix::Zero(1, 2));
  const Samples halves(Matrix{{0, 0}, {3, 4}});
  EXPECT_CLOSE(wasserstein(origin, halves, 1).value, 2.5, 1e-15);
  EXPECT_CLOSE(wasserstein(origin, halves, 2).value, 3.5355339059327378, 1e-15);
}

TEST(HardInputs, MahalanobisGivesTheRankOfCollinearColumns) {
  EXPECT_REJECTED(mahalanobis(Vector::Zero(2), Vector::Ones(2), Matrix::Ones(2, 2)), "rank 1 of 2");
}

TEST(Renyi, IsFiniteBetweenGaussiansOfFarDifferentScales) {
  // α Δ² / (2 (1 − α) σ²) outweighs the rest.
  EXPECT_CLOSE(measure(Gaussian(1e100, 1e50), Gaussian(0, 1e-140), Renyi{0.75}).value, 1.5e100,
               1e-10);
}

TEST(Mmd, CountsTheMassAtAPole) {
  // Under a very wide kernel, MMD is √(2γ) times the gap between the means.
  for (const Beta& beta : {Beta(0.015, 0.014), Beta(0.035, 0.002), Beta(0.001, 2)}) {
    EXPECT_NEAR(measure(beta, Samples::of({2}), Mmd{0.5e-6}).value, 1e-3 * (2 - beta.mean()[0]),
                1e-8);
  }
}

}  // namespace
}  // namespace divfit
