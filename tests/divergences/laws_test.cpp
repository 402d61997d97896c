// The axioms that each measure claims, and the laws between measures, on seeded random inputs.
#include "divfit/divergences/custom_f_divergence.hpp"
#include "tests/divergences/support.hpp"

namespace divfit {
namespace {

AnyDistribution random_distribution(int trial, Random& random) {
  if (trial % 2 == 0) return Table::from_counts(random.uniforms(6, 1).col(0).cwiseAbs2());
  const Vector at = random.uniforms(5, 1);
  return Mixture({at[0], 1 - at[0]},
                 {Gaussian{-2 * at[1], 0.5 + at[2]}, Gaussian{2 * at[3], 0.5 + at[4]}});
}

TEST(Laws, MetricsAreSymmetricAndObeyTheTriangleInequality) {
  Random random(3);
  const std::vector<AnyDivergence> metrics = {
      JensenShannonDistance{}, Hellinger{}, TotalVariation{}, Wasserstein{1},
      Wasserstein{2.5},        Mmd{0.7},    Frechet{}};
  for (int trial = 0; trial < 20; ++trial) {
    const AnyDistribution a = random_distribution(trial, random);
    const AnyDistribution b = random_distribution(trial, random);
    const AnyDistribution c = random_distribution(trial, random);
    for (const AnyDivergence& metric : metrics) {
      SCOPED_TRACE(metric->name());
      const double ab = measure(a, b, metric).value;
      EXPECT_GT(ab, 0);
      EXPECT_NEAR(measure(a, a, metric).value, 0, metric.get_if<Mmd>() ? 1e-7 : 0);
      EXPECT_CLOSE(measure(b, a, metric).value, ab, 1e-9);
      EXPECT_LE(measure(a, c, metric).value, ab + measure(b, c, metric).value + 1e-12);
    }
  }
}

TEST(Laws, MeasuresBoundOneAnother) {
  Random random(4);
  for (int trial = 0; trial < 20; ++trial) {
    const AnyDistribution p = random_distribution(trial, random);
    const AnyDistribution q = random_distribution(trial, random);
    const double forward = kl(p, q).value;
    const double distance = bhattacharyya(p, q).value;
    EXPECT_GE(forward, 2 * distance);
    EXPECT_GE(forward, 2 * std::pow(total_variation(p, q).value, 2));
    EXPECT_CLOSE(std::pow(hellinger(p, q).value, 2), -std::expm1(-distance), 1e-10);
    EXPECT_CLOSE(jeffreys(p, q).value, forward + kl(q, p).value, 1e-10);
    EXPECT_CLOSE(
        js(p, q).value,
        entropy(Mixture({0.5, 0.5}, {p, q})).value - (entropy(p).value + entropy(q).value) / 2,
        1e-8);
    EXPECT_GE(wasserstein(p, q, 2).value,
              std::max(wasserstein(p, q, 1).value, frechet(p, q).value) - 1e-12);
    double last = 0;
    for (const double order : {0.0, 0.2, 0.5, 1 - 1e-9, 1.0, 1.1, infinity}) {
      EXPECT_GE(renyi(p, q, order).value, last) << order;
      last = renyi(p, q, order).value;
    }
    EXPECT_CLOSE(renyi(p, q, 1 - 1e-9).value, forward, 1e-6);
  }
}

TEST(Laws, ResultsDoNotDependOnTheThreads) {
  Random random(5);
  const Table p = Table::from_counts(random.uniforms(200'000, 1).col(0));
  const Table q = Table::from_counts(random.uniforms(200'000, 1).col(0));
  EXPECT_EQ(kl(p, q, {.threads = 1}).value, kl(p, q).value);
  const Samples x(random.normals(700, 200));
  const Samples y(random.normals(600, 200));
  for (const AnyDivergence& divergence :
       std::vector<AnyDivergence>{Mmd{}, Frechet{}, Wasserstein{2}, SlicedWasserstein{}}) {
    EXPECT_EQ(measure(x, y, divergence, {.threads = 1}).value, measure(x, y, divergence).value)
        << divergence->name();
  }
}

TEST(CustomFDivergence, MatchesTheBuiltInOnesAndFindsItsLimits) {
  const CustomFDivergence forward("own-kl", [](auto t) { return t * log(t); });
  const CustomFDivergence reverse("own-reverse", [](auto t) { return -log(t); });
  const CustomFDivergence variation("own-variation", [](auto t) { return abs(t - 1.0) / 2.0; });
  const CustomFDivergence pearson("own-pearson", [](auto t) { return t * t - 1.0; });
  const std::vector<std::pair<AnyDistribution, AnyDistribution>> pairs = {
      {pmf({0.2, 0.3, 0.5}), pmf({0.6, 0.3, 0.1})},
      {pmf({0.5, 0, 0.5}), pmf({0.2, 0.3, 0.5})},
      {pmf({0.5, 0.5}), pmf({0.5 + 1e-6, 0.5 - 1e-6})},
      {Gaussian{0, 1}, Gaussian{30, 2}},
      {Gaussian{0, 1}, StudentT{4}}};
  for (const auto& [p, q] : pairs) {
    SCOPED_TRACE(q->describe());
    EXPECT_CLOSE(measure(p, q, forward).value, kl(p, q).value, 1e-8);
    EXPECT_CLOSE(measure(p, q, reverse).value, kl(q, p).value, 1e-8);
    EXPECT_CLOSE(measure(p, q, variation).value, total_variation(p, q).value, 1e-8);
    EXPECT_CLOSE(measure(p, q, pearson).value, chi_squared(p, q).value, 1e-8);
  }
  EXPECT_REJECTED(CustomFDivergence("bad", [](auto t) { return t * t; }), "f(1) is 1");
  EXPECT_REJECTED(CustomFDivergence("bad", [](auto t) { return log(t); }), "convex");
}

}  // namespace
}  // namespace divfit
