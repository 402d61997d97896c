#include "tests/divergences/support.hpp"

namespace divfit {
namespace {

// A feasible plan and feasible prices of equal worth prove each other optimal.
void expect_proved_optimal(const TransportPlan& plan, Vector p, Vector q, const Matrix& costs) {
  EXPECT_TRUE(plan.optimal);
  const double worth = p.dot(plan.source_prices) + q.dot(plan.target_prices);
  double cost = 0;
  for (const auto [source, target, mass] : plan.moves) {
    EXPECT_GT(mass, 0);
    p[source] -= mass;
    q[target] -= mass;
    cost += mass * costs(source, target);
  }
  EXPECT_LT(p.lpNorm<1>() + q.lpNorm<1>(), 1e-13);
  EXPECT_NEAR(plan.cost, cost, 1e-12);
  EXPECT_NEAR(worth, cost, 1e-10);
  EXPECT_GT(((costs.colwise() - plan.source_prices).rowwise() - plan.target_prices.transpose())
                .minCoeff(),
            -1e-10);
}

TEST(Transport, PlansAreProvedOptimalOnRandomTiedAndForbiddenCosts) {
  Random random(8);
  for (int trial = 0; trial < 60; ++trial) {
    SCOPED_TRACE(trial);
    const Index most = trial < 48 ? 30 : 700;
    const Index n = 1 + random.below(most);
    const Index m = 1 + random.below(most);
    Vector p = random.uniforms(n, 1);
    Vector q = random.uniforms(m, 1);
    if (trial % 2 == 0) {
      p.setOnes();
      q.setOnes();
    }
    if (trial % 5 == 0) p.tail(n / 3).setZero();
    p /= p.sum();
    q /= q.sum();
    Matrix costs = random.normals(n, m);
    if (trial % 3 == 0) costs = costs.array().abs().floor();
    if (trial % 4 == 1) costs.topLeftCorner(n / 8, m / 8).setConstant(infinity);
    expect_proved_optimal(transport(p, q, costs), p, q, costs);
  }
}

TEST(Transport, CloudsAreProvedOptimalWithDuplicatesOutliersAndNearCopies) {
  Random random(19);
  for (int trial = 0; trial < 12; ++trial) {
    Matrix x = random.normals(300 + random.below(300), 2 + trial % 3 * 19);
    Matrix y = random.normals(1 + random.below(500), x.cols());
    if (trial % 4 == 0) x = x.array().round();
    if (trial % 4 == 1) y.row(0) *= 1e4;
    if (trial % 4 == 2) y = x + 1e-6 * random.normals(x.rows(), x.cols());
    const TransportPlan plan = transport(Samples(x), Samples(y), 2);
    EXPECT_TRUE(plan.optimal);
    EXPECT_CLOSE(plan.lower_bound, plan.cost, 1e-8) << trial;
  }
}

TEST(Transport, CloudsOnALineMatchTheSortedPlan) {
  Random random(9);
  const Matrix x = random.normals(500, 1);
  const Matrix y = 3 * random.uniforms(333, 1);
  const Vector weights = random.uniforms(333, 1);
  const Matrix direction{{0.6, 0.8}};
  for (const double order : {1.0, 2.0, 3.5}) {
    const Estimate exact = wasserstein(Samples(multiply(x, direction)),
                                       Samples(multiply(y, direction), weights), order);
    EXPECT_EQ(exact.method, "exact transport");
    EXPECT_CLOSE(exact.value, wasserstein(Samples(x), Samples(y, weights), order).value, 1e-11);
  }
  const Samples cloud(random.normals(300, 3));
  EXPECT_EQ(wasserstein(cloud, cloud, 2).value, 0);
}

TEST(Transport, AStoppedSolveSaysSoAndBracketsTheAnswer) {
  Random random(10);
  const Samples x(random.normals(60, 2));
  const Samples y(random.normals(50, 2));
  const TransportPlan stopped = transport(x, y, 2, {.max_pivots = 20});
  const double best = transport(x, y, 2).cost;
  EXPECT_FALSE(stopped.optimal);
  EXPECT_GT(stopped.cost, best);
  EXPECT_LT(stopped.lower_bound, best);
  EXPECT_FALSE(sinkhorn(x, y, 2, 0.01, {.max_iterations = 3}).converged);
  EXPECT_REJECTED(transport({1}, {0.5, 0.5}, Matrix{{1, infinity}}), "finite cost");
  EXPECT_REJECTED(transport({1}, {0.5, 0.5}, Matrix{{1, NAN}}), "costs[0, 1]");
}

TEST(Transport, SinkhornMeetsItsMarginsAndNearsTheExactCost) {
  Random random(11);
  const Samples x(random.normals(80, 2), random.uniforms(80, 1).col(0));
  const Samples y(random.normals(70, 2));
  Matrix costs(80, 70);
  write_distances(x.points(), y.points(), true, costs);
  const double exact = transport(x, y, 2).cost;
  for (const double epsilon : {1.0, 0.1, 0.01}) {
    const SinkhornPlan result = sinkhorn(x, y, 2, epsilon);
    EXPECT_TRUE(result.converged) << epsilon;
    const Matrix gains =
        (((-costs).colwise() + result.source_prices).rowwise() + result.target_prices.transpose()) /
        epsilon;
    const Matrix plan = multiply_a_bt(x.weights(), y.weights()).array() * gains.array().exp();
    EXPECT_LT((plan.rowwise().sum() - x.weights()).lpNorm<1>() +
                  (plan.colwise().sum().transpose() - y.weights()).lpNorm<1>(),
              2e-7);
    EXPECT_CLOSE(result.cost, plan.cwiseProduct(costs).sum(), 1e-10);
    EXPECT_THAT(result.cost - exact,
                testing::AllOf(testing::Gt(0), testing::Lt(epsilon * std::log(70))));
  }
}

TEST(Wasserstein, OnALineMatchesClosedForms) {
  const double pi = std::numbers::pi;
  EXPECT_CLOSE(wasserstein(disguised(Gaussian{0, 1}), Gaussian{3, 5}, 2).value, 5, 1e-10);
  EXPECT_CLOSE(wasserstein(Gaussian{0, 1}, Gaussian{0, 3}, 1).value, 2 * std::sqrt(2 / pi), 1e-10);
  EXPECT_CLOSE(wasserstein(Gamma{1, 1}, Gamma{1, 0.5}, 3).value, std::cbrt(6), 1e-8);
  EXPECT_CLOSE(wasserstein(Samples::of({-1, 1}), Gaussian{0, 1}, 2).value,
               std::sqrt(2 - 2 * std::sqrt(2 / pi)), 1e-11);
  EXPECT_CLOSE(wasserstein(Uniform{-0.5, 9.5}, DiscreteUniform{0, 9}, 1).value, 0.25, 1e-12);
  EXPECT_CLOSE(
      wasserstein(Mixture({0.3, 0.7}, {Uniform{0, 0.3}, Uniform{5.3, 6}}), Uniform{0, 1}, 2).value,
      5 * std::sqrt(0.7), 1e-9);
  EXPECT_CLOSE(wasserstein(Samples::of({0, 1e200}), Samples::of({0, 0, 0}), 4).value,
               1e200 * std::pow(0.5, 0.25), 1e-14);
  EXPECT_EQ(wasserstein(StudentT{2}, Gaussian{0, 1}, 2).value, infinity);
  EXPECT_EQ(wasserstein(StudentT{1}, Samples::of({0, 1}), 1).value, infinity);
  EXPECT_REJECTED(Wasserstein{0.5}, "at least 1");
}

TEST(Wasserstein, SlicingIsNamedAndScalesAShiftByTheDimension) {
  const Gaussian p = Gaussian::diagonal(Vector::Zero(4), Vector::Ones(4));
  const Estimate sliced =
      wasserstein(disguised(p), disguised(Gaussian::diagonal(Vector::Ones(4), Vector::Ones(4))), 2);
  EXPECT_THAT(sliced.method, testing::HasSubstr("sliced"));
  EXPECT_CLOSE(sliced.value, 1, 1e-10);
}

TEST(Wasserstein, SharesOutTheMassAtAPole) {
  // The quantile of beta(1, b) is 1 − (1 − u)^(1/b), and all but 2% of it is within 1e-13 of 1.
  const double b = 0.0005;
  const double mean = 1 / (1 + b);
  EXPECT_CLOSE(wasserstein(Samples::of({1, 3, 8}), Beta(1, b), 1).value, 4 - mean, 1e-7);
  EXPECT_CLOSE(wasserstein(Samples::of({-8, -3, 0}), Beta(b, 1), 1).value, 11.0 / 3 + 1 - mean,
               1e-7);
}

TEST(SlicedWasserstein, ProjectsGaussiansWithoutSamplingThem) {
  const Gaussian thin = Gaussian::low_rank(Vector{{1, 2, 3}}, Vector::Ones(3), Vector{{1, 2, -1}});
  const Gaussian round = Gaussian::diagonal(Vector::Zero(3), Vector::Ones(3));
  const Mixture p({0.3, 0.7}, {thin, round});
  const Mixture same({0.7, 0.3}, {round, Gaussian::full(thin.mean(), thin.covariance())});
  EXPECT_LT(measure(p, same, SlicedWasserstein{1}).value, 1e-10);
  // Every slice is N(0, 1) against N(0, 3²).
  const Gaussian wide = Gaussian::diagonal(Vector::Zero(3), Vector::Constant(3, 3));
  EXPECT_NEAR(measure(round, wide, SlicedWasserstein{2}).value, 2, 1e-5);
}

}  // namespace
}  // namespace divfit
