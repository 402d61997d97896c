// Transforms against their definitions: the Jacobian is a determinant, and the inverse inverts.
#include "divfit/targets/parameters.hpp"

#include "divfit/core/random.hpp"
#include "lib/numerics/linear_algebra.hpp"
#include "tests/support/expect.hpp"
#include "tests/targets/differences.hpp"

namespace divfit {
namespace {

const std::vector<Parameter> every_kind = {real("x"),
                                           positive("x"),
                                           real("x").below(-3),
                                           bounded("x", -2, 5),
                                           reals("x", 3).above(1).below(2),
                                           ordered("x", 4),
                                           ordered("x", 3).above(10),
                                           simplex("x", 2),
                                           simplex("x", 5),
                                           real_matrix("x", 2, 3).above(0)};

TEST(Parameters, LogJacobianIsTheLogDeterminant) {
  Random random(1);
  for (const Parameter& kind : every_kind) {
    const Parameters parameters{kind};
    const Index dimension = parameters.dimension();
    const Vector point = random.normals(dimension, 1);
    // A simplex's density is that of all its entries but one.
    Matrix jacobian(dimension, dimension);
    for (Index i = 0; i < dimension; ++i) {
      jacobian.row(i) = test::central_differences(
          [&](const Vector& u) { return parameters.constrain(u)[i]; }, point);
    }
    const Matrix root = *cholesky(multiply_at_b(jacobian, jacobian));
    const auto [back, log_jacobian] = parameters.unconstrain(parameters.constrain(point));
    EXPECT_NEAR(log_jacobian, root.diagonal().array().log().sum(), 1e-7);
    EXPECT_LT(test::largest_miss(back, point), 1e-12);
  }
}

TEST(Parameters, PullsAGradientBack) {
  Random random(2);
  std::vector<Parameter> all = every_kind;
  for (std::size_t i = 0; i < all.size(); ++i) all[i].name += std::to_string(i);
  const Parameters parameters(all);
  const Vector point = random.normals(parameters.dimension(), 1);
  const Vector weights = random.normals(parameters.size(), 1);
  Vector values(parameters.size());
  const Vector expected = test::central_differences(
      [&](const Vector& u) {
        const double log_jacobian = parameters.write_values(u.data(), values.data());
        return log_jacobian + weights.dot(values);
      },
      point);
  Vector gradient(point.size());
  values = parameters.constrain(point);
  parameters.pull_back(point.data(), values.data(), weights.data(), gradient.data());
  EXPECT_LT(test::largest_miss(gradient, expected), 1e-7);
}

TEST(Parameters, StayWithinTheirBoundsFarOut) {
  const Parameters parameters{bounded("p", -1, 0), simplex("s", 3)};
  Vector values(4);
  EXPECT_TRUE(
      std::isfinite(parameters.write_values(Vector{{50, 900, -900}}.data(), values.data())));
  EXPECT_DOUBLE_EQ(values[0], -std::exp(-50.0));
  EXPECT_DOUBLE_EQ(values.tail(3).sum(), 1);
}

TEST(Parameters, AreNamedFromOneAndByColumn) {
  const Parameters parameters{real("a"), real_matrix("B", 2, 2), simplex("s", 2)};
  EXPECT_THAT(parameters.names(),
              testing::ElementsAre("a", "B[1,1]", "B[2,1]", "B[1,2]", "B[2,2]", "s[1]", "s[2]"));
  EXPECT_EQ(parameters.dimension(), 6);
}

TEST(Parameters, RejectBadDeclarations) {
  EXPECT_REJECTED(Parameters({real("a"), positive("a")}), "a is used twice");
  EXPECT_REJECTED(Parameters({real("")}), "empty");
  EXPECT_REJECTED(Parameters({bounded("p", 2, 1)}), "p has lower bound 2");
  EXPECT_REJECTED(Parameters({bounded("p", std::nan(""), 1)}), "p has lower bound nan");
  EXPECT_REJECTED(Parameters({reals("v", -1)}), "size of v");
  EXPECT_REJECTED(Parameters({real_matrix("M", 100'000, 100'000)}), "dimension");
  EXPECT_REJECTED(Parameters({ordered("v", 2).below(1)}), "upper bound");
}

TEST(Parameters, RejectValuesThatBreakAConstraint) {
  EXPECT_REJECTED(Parameters({positives("s", 2)}).unconstrain(Vector{{1, -2}}), "-2 at index 1");
  EXPECT_REJECTED(Parameters({ordered("v", 2)}).unconstrain(Vector{{3, 1}}), "v is 1 at index 1");
  EXPECT_REJECTED(Parameters({simplex("w", 2)}).unconstrain(Vector{{0.25, 0.25}}), "sums to 0.5");
}

}  // namespace
}  // namespace divfit
