#include "solvers/modes/search.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/known_targets.hpp"

namespace divfit {
namespace {

ModeSearch search_on(Index dimension, known::LogDensity density) {
  const Posterior posterior = known::posterior_of(dimension, std::move(density));
  Evaluator evaluator(posterior.model());
  const FitOptions options;
  Budget budget(options);
  return find_modes(evaluator, budget, 0);
}

TEST(ModeSearch, WhitensScalesFromAMillionthToAMillion) {
  for (const Index dimension : {3, 5000}) {
    const Vector sds = (std::log(1e6) * Vector::LinSpaced(dimension, -1, 1)).array().exp();
    const ModeSearch search = search_on(dimension, known::independent_normals(5 * sds, sds));
    ASSERT_EQ(search.modes.size(), 1);
    const Whitening& shape = search.modes[0].shape;
    EXPECT_EQ(shape.is_dense(), dimension == 3);
    EXPECT_LT((shape.centre.array() / sds.array() - 5).abs().maxCoeff(), 0.1);
    EXPECT_LT((shape.scales.array() / sds.array() - 1).abs().maxCoeff(), 0.01);
  }
}

TEST(ModeSearch, ResolvesNearCollinearParameters) {
  const ModeSearch search = search_on(2, known::correlated_pair(1 - 1e-10));
  ASSERT_EQ(search.modes.size(), 1);
  EXPECT_FALSE(search.failure);
  EXPECT_NEAR(search.modes[0].log_mass(), 0, 0.01);
}

TEST(ModeSearch, FindsSeparatedModesAndTheirMasses) {
  const ModeSearch search = search_on(10, known::two_modes(10));
  ASSERT_EQ(search.modes.size(), 2);
  EXPECT_NEAR(search.modes[0].log_mass(), std::log(0.6), 0.01);
  EXPECT_NEAR(search.modes[1].log_mass(), std::log(0.4), 0.01);
}

TEST(ModeSearch, GetsPastADensityThatThrowsAtTheStart) {
  const auto normal = known::independent_normals(Vector::Constant(2, 9), Vector::Ones(2));
  const ModeSearch search = search_on(2, [&](const VectorView& x, VectorOut gradient) {
    if (x.minCoeff() < 3) throw std::domain_error("too small");
    return normal(x, gradient);
  });
  ASSERT_EQ(search.modes.size(), 1);
  EXPECT_NEAR(search.modes[0].shape.centre[0], 9, 0.1);
}

TEST(ModeSearch, NamesTheCauseWhenNothingCanBeEvaluated) {
  const ModeSearch search = search_on(2, [](const VectorView&, VectorOut) { return std::nan(""); });
  ASSERT_TRUE(search.failure);
  EXPECT_THAT(search.failure->reason, testing::HasSubstr("NaN"));
}

TEST(ModeSearch, TellsAnImproperPosteriorFromAHeavyTailOrAFunnel) {
  const ModeSearch search = search_on(2, known::separated_logistic);
  ASSERT_TRUE(search.failure);
  EXPECT_EQ(search.failure->status, Status::no_finite_optimum);
  EXPECT_FALSE(search_on(1, known::cauchy).failure);
  EXPECT_FALSE(search_on(10, known::centred_hierarchy).failure);
}

}  // namespace
}  // namespace divfit
