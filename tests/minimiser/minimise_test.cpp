// One test for each way in which Ceres' gradient solver misleads or aborts.
#include "solvers/minimiser/minimise.hpp"

#include <cmath>

#include "solvers/minimiser/kinks.hpp"
#include "tests/support/expect.hpp"

namespace divfit {
namespace {

const double not_a_number = std::nan("");

// Minimises a function of one variable, given as its value and slope.
template <class Function>
Minimum on_line(Function function, double start, const MinimiseOptions& options = {}) {
  return minimise(
      [&](const VectorView& x, VectorOut gradient) {
        const auto [value, slope] = function(x[0]);
        gradient[0] = slope;
        return value;
      },
      Vector::Constant(1, start), options);
}

std::pair<double, double> bowl(double x) { return {(x - 3) * (x - 3), 2 * (x - 3)}; }

double rosenbrock(const VectorView& x, VectorOut gradient) {
  double cost = 0;
  gradient.setZero();
  for (Index i = 0; i + 1 < x.size(); ++i) {
    const double valley = x[i + 1] - x[i] * x[i];
    cost += 100 * valley * valley + (1 - x[i]) * (1 - x[i]);
    gradient[i] -= 400 * valley * x[i] + 2 * (1 - x[i]);
    gradient[i + 1] += 200 * valley;
  }
  return cost;
}

TEST(Minimise, SurvivesANanGradientWithAFiniteCost) {
  const Minimum minimum = on_line(
      [](double x) {
        return std::pair(std::cosh(x - 3), x > 3.2 ? not_a_number : std::sinh(x - 3));
      },
      2.7);
  EXPECT_EQ(minimum.outcome, Outcome::converged);
  EXPECT_NEAR(minimum.point[0], 3, 1e-6);
}

TEST(Minimise, IgnoresAConstantAddedToTheCost) {
  const Minimum minimum =
      on_line([](double x) { return std::pair(1e9 + bowl(x).first, bowl(x).second); }, 0);
  EXPECT_EQ(minimum.outcome, Outcome::converged);
  EXPECT_NEAR(minimum.point[0], 3, 1e-3);
}

TEST(Minimise, DoesNotTakeANanCostForConvergence) {
  EXPECT_EQ(on_line([](double) { return std::pair(not_a_number, 0.0); }, 0).outcome,
            Outcome::infeasible_start);
}

TEST(Minimise, AcceptsAStationaryStart) {
  const Minimum minimum = on_line(bowl, 3);
  EXPECT_EQ(minimum.outcome, Outcome::converged);
  EXPECT_EQ(minimum.evaluations, 1);
}

TEST(Minimise, GoesOnAfterAFailureInsideTheLineSearch) {
  const auto holed = [](double x) {
    return std::abs(x - 2.8) < 0.15 || x > 3.5 ? std::pair(infinity, 0.0) : bowl(x);
  };
  EXPECT_NEAR(on_line(holed, 2.3).point[0], 3, 1e-6);
}

TEST(Minimise, StallsAtAWallWithItsBestPoint) {
  const Minimum minimum =
      on_line([](double x) { return x > 1 ? std::pair(infinity, 0.0) : bowl(x); }, -0.7);
  EXPECT_NEAR(minimum.point[0], 1, 1e-8);
  EXPECT_EQ(minimum.outcome, Outcome::stalled);
}

TEST(Minimise, FindsAKink) {
  const auto kinked = [](double x) {
    return x < 0.3 ? std::pair(0.3 - x, -1.0) : std::pair(5 * (x - 0.3), 5.0);
  };
  EXPECT_NEAR(on_line(kinked, 2).point[0], 0.3, 1e-8);
}

TEST(Minimise, FollowsACurvedCrease) {
  const CostFunction creased = [](const VectorView& x, VectorOut gradient) {
    const double valley = x[1] - x[0] * x[0];
    const double side = std::copysign(8.0, valley);
    gradient << 2 * (x[0] - 1) - 2 * side * x[0], side;
    return side * valley + (x[0] - 1) * (x[0] - 1);
  };
  const Minimum minimum = follow_kinks(creased, minimise(creased, Vector{{-1, 2}}), {});
  EXPECT_LT((minimum.point - Vector::Ones(2)).norm(), 1e-4);
}

TEST(Minimise, RunsPastFiftyIterations) {
  const Minimum minimum = minimise(rosenbrock, Vector::Zero(20));
  EXPECT_EQ(minimum.outcome, Outcome::converged);
  EXPECT_GT(minimum.iterations, 50);
  EXPECT_LT((minimum.point - Vector::Ones(20)).norm(), 1e-4);
}

TEST(Minimise, ReportsAnIterationLimitAndKeepsTheWork) {
  const Minimum minimum = minimise(rosenbrock, Vector::Zero(20), {.max_iterations = 10});
  EXPECT_EQ(minimum.outcome, Outcome::iteration_limit);
  EXPECT_EQ(minimum.iterations, 10);
  EXPECT_LT(minimum.cost, 19);
}

TEST(Minimise, StopsWhenAsked) {
  const Minimum minimum =
      minimise(rosenbrock, Vector::Zero(4), {.on_iteration = [](double) { return false; }});
  EXPECT_EQ(minimum.outcome, Outcome::stopped);
  EXPECT_EQ(minimum.iterations, 1);
}

TEST(Minimise, PassesAnExceptionOn) {
  const auto throwing = [](double x) {
    return x > 0 ? throw std::invalid_argument("mine") : bowl(x);
  };
  EXPECT_REJECTED(on_line(throwing, 0), "mine");
}

TEST(Minimise, WritesNothingOnHardProblems) {
  ::testing::internal::CaptureStderr();
  for (const double scale : {1e-200, 1e-8, 1.0, 1e12, 1e200}) {
    for (const double slope : {6.7e-7, 4e-6, 3e-5}) {
      on_line(
          [&](double x) {
            return x < 0.1 ? std::pair(-scale * x, -scale)
                           : std::pair(-scale * (0.1 + slope * x), -scale * slope);
          },
          0, {.max_iterations = 5});
    }
    on_line([&](double x) { return std::pair(-scale * x, -scale); }, 0, {.max_iterations = 30});
    on_line([&](double x) { return std::pair(scale * x * x, -scale); }, 1);
    on_line([&](double x) { return std::pair(scale * std::abs(x), std::copysign(scale, x)); }, 0.7);
    on_line([&](double x) { return std::pair(scale * std::floor(x), scale); }, 0.5,
            {.max_iterations = 30});
    on_line(
        [&](double x) {
          return std::pair(scale * std::exp(x * x), scale * 2 * x * std::exp(x * x));
        },
        12);
  }
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
}

}  // namespace
}  // namespace divfit
