#include "tests/divergences/support.hpp"

namespace divfit {
namespace {

constexpr MeasureOptions in_bits{.unit = Unit::bits};

TEST(WorkedExamples, TheBinomialIsNearerToTheCardsThanTheUniform) {
  const auto cards = Table::from_counts({1, 2, 3, 2, 1});
  const std::vector<AnyDivergence> measures = {ForwardKl{}, ReverseKl{},     JensenShannon{},
                                               Hellinger{}, Bhattacharyya{}, Wasserstein{1}};
  const double uniform[] = {0.086482844903, 0.090805334945, 0.021884531838,
                            0.148397075096, 0.022267789047, 14.0 / 45};
  const double binomial[] = {0.036249671135, 0.031139638086, 0.008327957600,
                             0.091517331413, 0.008410692873, 5.0 / 36};
  for (std::size_t i = 0; i < measures.size(); ++i) {
    SCOPED_TRACE(measures[i]->name());
    EXPECT_NEAR(measure(cards, DiscreteUniform{0, 4}, measures[i]).value, uniform[i], 1e-12);
    EXPECT_NEAR(measure(cards, Binomial{4, 0.5}, measures[i]).value, binomial[i], 1e-12);
  }
  EXPECT_NEAR(bhattacharyya_coefficient(cards, Binomial{4, 0.5}, in_bits).value,
              std::exp(-binomial[4]), 1e-12);
}

TEST(WorkedExamples, DirectionChangesTheWinner) {
  const Table target = pmf({0.495, 0.01, 0.495});
  const Table peak = pmf({0.99, 0.01, 0});
  const Table flat = Table::from_counts({1, 1, 1});
  EXPECT_EQ(kl(target, peak, in_bits).value, infinity);
  EXPECT_NEAR(measure(target, peak, ReverseKl{}, in_bits).value, 0.99, 1e-12);
  EXPECT_NEAR(kl(target, flat, in_bits).value, 0.514169365, 1e-9);
  EXPECT_NEAR(measure(target, flat, ReverseKl{}, in_bits).value, 1.305989276, 1e-9);
  EXPECT_NEAR(js(target, peak, in_bits).value, 0.308165343, 1e-9);
  EXPECT_NEAR(js_distance(target, peak, in_bits).value, std::sqrt(0.308165343), 1e-9);
}

TEST(WorkedExamples, KlIsNotADistance) {
  const auto bits = [](const Table& p, const Table& q) { return kl(p, q, in_bits).value; };
  const Table a = pmf({0.5, 0.5});
  const Table b = pmf({0.9, 0.1});
  const Table c = pmf({0.99, 0.01});
  EXPECT_NEAR(bits(b, a), 0.531004406, 1e-9);
  EXPECT_NEAR(bits(a, b), 0.736965594, 1e-9);
  EXPECT_NEAR(js(a, b, in_bits).value, 0.146793102, 1e-9);
  EXPECT_NEAR(js(b, a, in_bits).value, 0.146793102, 1e-9);
  EXPECT_NEAR(bits(a, b) + bits(b, c), 0.945405232, 1e-9);
  EXPECT_NEAR(bits(a, c), 2.329177880, 1e-9);
  EXPECT_NEAR(bits(a, pmf({0.8, 0.2})), 0.321928095, 1e-9);
  EXPECT_NEAR(bits(pmf({0.8, 0.2}), pmf({0.98, 0.02})), 0.430160220, 1e-9);
  EXPECT_NEAR(bits(a, pmf({0.98, 0.02})), 1.836501268, 1e-9);
  EXPECT_NEAR(bits(pmf({0.6, 0.3, 0.1}), pmf({0.2, 0.3, 0.5})), 0.718784691, 1e-9);
  EXPECT_NEAR(bits(pmf({0.2, 0.3, 0.5}), pmf({0.6, 0.3, 0.1})), 0.843971547, 1e-9);
  EXPECT_NEAR(bits(pmf({0.5, 0.5, 0}), Table::from_counts({1, 1, 1})), std::log2(1.5), 1e-14);
  EXPECT_EQ(bits(Table::from_counts({1, 1, 1}), pmf({0.5, 0.5, 0})), infinity);

  const Table p = pmf({0.5, 0.25, 0.25});
  const Table q = pmf({0.25, 0.25, 0.5});
  EXPECT_NEAR(entropy(p, in_bits).value, 1.5, 1e-14);
  EXPECT_NEAR(cross_entropy(p, q, in_bits).value, 1.75, 1e-14);
  EXPECT_NEAR(bits(p, q), 0.25, 1e-14);
  EXPECT_NEAR(bits(q, p), 0.25, 1e-14);
}

TEST(WorkedExamples, OnlyWassersteinSeesDistanceWithoutOverlap) {
  for (const double start : {10, 20}) {
    const Uniform far(start, start + 5);
    EXPECT_EQ(hellinger(Uniform{0, 5}, far).value, 1);
    EXPECT_EQ(js(Uniform{0, 5}, far).value, std::numbers::ln2);
    EXPECT_CLOSE(wasserstein(Uniform{0, 5}, far).value, start, 1e-12);
  }
}

}  // namespace
}  // namespace divfit
