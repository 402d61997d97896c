// The f-divergences between distributions: closed forms, supports and tails.
#include "tests/divergences/support.hpp"

namespace divfit {
namespace {

TEST(Pairs, EachClosedFormMatchesTheGeneralPath) {
  Random random(6);
  const Gaussian plane = random_gaussian(2, random);
  const Gaussian wider =
      Gaussian::full(Vector::Zero(2), plane.covariance() + random_covariance(2, 4, random));
  const std::vector<std::pair<AnyDistribution, AnyDistribution>> pairs = {
      {Gaussian{0, 1}, Gaussian{0.7, 1.6}},
      {Gaussian{1e6, 1e3}, Gaussian{1e6 + 1, 1001}},
      {plane, wider},
      {plane, Gaussian::full(plane.mean(), 1.01 * plane.covariance())},
      {plane, Gaussian::from_cholesky(Vector::Zero(2), plane.factor())},
      {Gamma{3, 2}, Gamma{2, 1}},
      {Gamma{0.3, 1}, Gamma{0.2, 1.2}},
      {Beta{2, 5}, Beta{1.5, 3}},
      {Poisson{3}, Poisson{4.5}},
      {Binomial{20, 0.3}, Binomial{20, 0.45}},
      {Uniform{0, 1}, Uniform{-1, 3}},
      {Uniform{0, 2}, Uniform{1, 5}},
      {Uniform{0, 1}, Gaussian{0.2, 0.5}}};
  const std::vector<AnyDivergence> divergences = {ForwardKl{}, ReverseKl{},     Jeffreys{},
                                                  Hellinger{}, Bhattacharyya{}, ChiSquared{},
                                                  Renyi{0.3},  Renyi{1.4},      JensenShannon{}};
  for (const auto& [p, q] : pairs) {
    for (const AnyDivergence& divergence : divergences) {
      EXPECT_CLOSE(measure(disguised(p), disguised(q), divergence).value,
                   measure(p, q, divergence).value, 1e-8)
          << divergence->name() << ": " << *p << " against " << *q;
    }
  }
}

TEST(Pairs, QuasiRandomErrorsCoverTheClosedForm) {
  Random random(7);
  const Gaussian p = random_gaussian(5, random);
  const Gaussian q = random_gaussian(5, random);
  for (const AnyDivergence& divergence : std::vector<AnyDivergence>{ForwardKl{}, Hellinger{}}) {
    const Estimate general = measure(disguised(p), q, divergence);
    EXPECT_EQ(general.method, "quasi-Monte Carlo");
    EXPECT_NEAR(general.value, measure(p, q, divergence).value, 5 * general.error);
    EXPECT_LT(general.error, 0.01 * general.value);
  }
}

TEST(Pairs, CloseAndDistantGaussiansKeepTheirDigits) {
  EXPECT_CLOSE(kl(Gaussian{0, 1 + 0x1p-30}, Gaussian{0, 1}).value, 0x1p-60, 1e-8);
  EXPECT_CLOSE(bhattacharyya(Gaussian{0, 1 + 0x1p-30}, Gaussian{0, 1}).value, 0x1p-62, 1e-8);
  EXPECT_CLOSE(bhattacharyya(disguised(Gaussian{0, 1}), Gaussian{200, 1}).value, 5000, 1e-11);
  EXPECT_CLOSE(renyi(disguised(Gaussian{0, 1}), Gaussian{40, 1}, 3).value, 2400, 1e-11);
  EXPECT_CLOSE(total_variation(Gaussian{0, 1}, Gaussian{0.7, 1}).value,
               std::erf(0.35 / std::sqrt(2)), 1e-12);
}

TEST(Pairs, SupportsAreSettledExactly) {
  EXPECT_EQ(kl(Gaussian{0, 1}, Uniform{-100, 100}).value, infinity);
  EXPECT_EQ(kl(Poisson{1}, Binomial{2000, 0.0005}).value, infinity);
  const Mixture gapped({0.5, 0.5}, {Uniform{0, 1}, Uniform{2, 3}});
  EXPECT_EQ(kl(Uniform{0, 3}, gapped).value, infinity);
  EXPECT_CLOSE(kl(gapped, Uniform{0, 3}).value, std::log(1.5), 1e-12);
  EXPECT_CLOSE(renyi(gapped, Uniform{0, 3}, 0).value, std::log(1.5), 1e-12);
  EXPECT_EQ(hellinger(gapped, Uniform{1.2, 1.8}).value, 1);
  EXPECT_EQ(hellinger(pmf({0.3, 0, 0.7}), pmf({0, 1})).value, 1);
  EXPECT_EQ(hellinger(Binomial{4, 0.5}, Gaussian{2, 1}).value, 1);
  EXPECT_EQ(kl(Binomial{4, 0.5}, Gaussian{2, 1}).value, infinity);
  EXPECT_CLOSE(bhattacharyya(pmf({1, 1e-100}), pmf({0, 1})).value, 50 * std::log(10), 1e-13);
}

TEST(Pairs, TailsAndPolesTellLargeFromInfinite) {
  EXPECT_EQ(kl(StudentT{1}, Gaussian{0, 1}).value, infinity);
  EXPECT_EQ(kl(StudentT{2}, Gaussian{0, 1}).value, infinity);
  EXPECT_EQ(chi_squared(StudentT{50}, Gaussian{0, 2}).value, infinity);
  EXPECT_EQ(chi_squared(Uniform{0, 1}, Beta{2, 2}).value, infinity);
  const StudentT heavy(2.05);
  EXPECT_CLOSE(cross_entropy(heavy, Gaussian{0, 1}).value,
               (std::log(2 * std::numbers::pi) + heavy.variance()) / 2, 1e-8);
  EXPECT_CLOSE(kl(StudentT{1, 0, 1}, StudentT{1, 2, 3}).value, std::log(20.0 / 12), 1e-11);
  EXPECT_CLOSE(kl(Beta{0.5, 0.5}, Uniform{0, 1}).value, std::log(4 / std::numbers::pi), 1e-8);
}

TEST(Pairs, RenyiOfOrderInfinityIsTheLargestRatio) {
  EXPECT_CLOSE(renyi(pmf({0.2, 0.8}), pmf({0.6, 0.4}), infinity).value, std::log(2), 1e-14);
  const double expected = std::log(2) + 1.0 / 6;
  EXPECT_CLOSE(renyi(Gaussian{1, 1}, Gaussian{0, 2}, infinity).value, expected, 1e-14);
  EXPECT_CLOSE(renyi(disguised(Gaussian{1, 1}), Gaussian{0, 2}, infinity).value, expected, 1e-12);
  EXPECT_EQ(renyi(StudentT{5}, Gaussian{0, 2}, infinity).value, infinity);
  EXPECT_REJECTED(Renyi{-1}, "order is -1");
}

TEST(Pairs, SamplesCountAsATableOnlyIfTheyAreDiscrete) {
  const Samples rolls = Samples::of({0, 1, 1, 2, 2, 2, 3, 3, 4});
  EXPECT_NEAR(kl(rolls, Binomial{4, 0.5}).value, 0.036249671135, 1e-12);
  const Samples reals = Samples::of({-0.5, 0.5});
  EXPECT_REJECTED(kl(reals, reals), "use wasserstein, mmd");
  EXPECT_REJECTED(kl(rolls, Gaussian{0, 1}), "cross-entropy");
  EXPECT_CLOSE(cross_entropy(reals, Gaussian{0, 1}).value,
               0.125 + std::log(2 * std::numbers::pi) / 2, 1e-14);
  EXPECT_REJECTED(kl(reals, Samples(Matrix::Zero(3, 2))), "dimension 2");
}

}  // namespace
}  // namespace divfit
