// Loading a library with BridgeStan's interface.
#include "divfit/targets/stan.hpp"
#include "lib/targets/evaluator.hpp"
#include "tests/support/expect.hpp"

namespace divfit {
namespace {

TEST(LoadStan, KeepsConstantsAndTheJacobian) {
  const Posterior posterior = load_stan(BRIDGESTAN_MOCK);
  const Vector point{{1, 2}};
  EXPECT_DOUBLE_EQ(posterior.log_density(point), -2.5 - log_two_pi);
  EXPECT_EQ(posterior.gradient(point), -point);
  EXPECT_THAT(posterior.names(), testing::ElementsAre("b2[1,1]", "b2[2,1]", "z[10].real"));
  const auto [back, log_jacobian] = posterior.unconstrain(posterior.constrain(point));
  EXPECT_TRUE(back.isApprox(point));
  EXPECT_DOUBLE_EQ(log_jacobian, 3);
  EXPECT_FALSE(posterior.model().thread_safe());
}

TEST(LoadStan, TurnsAFailureIntoARejectedPoint) {
  const Posterior posterior = load_stan(BRIDGESTAN_MOCK);
  Evaluator evaluator(posterior.model());
  EXPECT_EQ(evaluator.log_density(Vector{{6, 0}}), -infinity);
  EXPECT_THAT(evaluator.rejection_reason(), testing::HasSubstr("too far"));
}

TEST(LoadStan, RejectsBadInput) {
  EXPECT_REJECTED(load_stan("absent.so"), "cannot load absent.so");
  EXPECT_REJECTED(load_stan("absent.stan"), "absent.stan is not a file");
  EXPECT_REJECTED(load_stan(DIVFIT_LIBRARY), "does not export bs_model_construct");
  EXPECT_REJECTED(load_stan(BRIDGESTAN_MOCK, {.data = "absent.json"}), "cannot read absent.json");
  EXPECT_REJECTED(load_stan(BRIDGESTAN_MOCK, {.data_json = R"({"N": 1})"}), "unexpected data");
  EXPECT_REJECTED(load_stan(BRIDGESTAN_MOCK).unconstrain(Vector{{-1, 1}}), "unconstrain");
}

}  // namespace
}  // namespace divfit
