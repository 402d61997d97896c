// Models written in C++: their values, gradients, names and checks.
#include "divfit/targets/posterior.hpp"

#include "tests/support/expect.hpp"

namespace divfit {
namespace {

TEST(Posterior, AddsTheJacobianAndReportsDerivedValues) {
  const Posterior posterior{
      {positive("rate"), reals("x", 2)},
      [](const auto& z) { return -z.scalar("rate"); },
      [](const auto& z) { return -0.5 * z.vector("x").squaredNorm(); },
      {.derived = {{"scale", [](const auto& z) { return 1 / z.scalar("rate"); }}}}};
  const Vector point{{std::log(2.0), 1, 3}};
  EXPECT_DOUBLE_EQ(posterior.log_density(point), -2 - 5 + std::log(2.0));
  EXPECT_DOUBLE_EQ(posterior.model().log_prior(point), -2 + std::log(2.0));
  EXPECT_TRUE(posterior.gradient(point).isApprox(Vector{{-1, -1, -3}}));
  EXPECT_THAT(posterior.names(), testing::ElementsAre("rate", "x[1]", "x[2]", "scale"));
  EXPECT_TRUE(posterior.constrain(point).isApprox(Vector{{2, 1, 3, 0.5}}));
  EXPECT_TRUE(posterior.unconstrain(posterior.constrain(point)).point.isApprox(point));
  EXPECT_FALSE(posterior.model().thread_safe());
}

TEST(Posterior, SaysHowToReadAParameter) {
  const Posterior posterior{{reals("x", 2)}, [](const auto& z) { return z.scalar("x"); }};
  EXPECT_REJECTED(posterior.log_density(Vector::Zero(2)), "read it with vector(\"x\")");
  EXPECT_REJECTED(posterior.log_density(Vector::Zero(3)), "log_density: point");
}

TEST(Posterior, RejectsWhatIsNoModel) {
  EXPECT_REJECTED(Posterior(std::shared_ptr<const Model>()), "null");
  EXPECT_REJECTED(Posterior::with_gradient({real("x")}, nullptr), "empty");
  EXPECT_REJECTED(Posterior::with_gradient({}, [](auto&&...) { return 0.0; }), "dimension");
}

}  // namespace
}  // namespace divfit
