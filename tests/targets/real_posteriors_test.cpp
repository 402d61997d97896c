// The ten real posteriors, as written in C++, against their reference log densities.
#include "tests/models/real_posteriors.hpp"

#include "tests/support/expect.hpp"

namespace divfit {
namespace {

class RealModel : public testing::TestWithParam<std::string> {};

TEST_P(RealModel, MatchesTheReferenceInBothModes) {
  if (!test::have_real_posteriors()) GTEST_SKIP() << "DIVFIT_POSTERIORS is not set";
  const auto forward = test::real_posterior(GetParam(), Differentiation::forward);
  const auto reverse = test::real_posterior(GetParam(), Differentiation::reverse);
  const Vector point = Vector::Constant(forward.posterior.dimension(), 0.1);
  const double expected = forward.log_density_at_0_1;
  EXPECT_NEAR(forward.posterior.log_density(point), expected, 1e-11 * std::abs(expected));
  EXPECT_TRUE(forward.posterior.gradient(point).isApprox(reverse.posterior.gradient(point), 1e-12));
  for (const auto& moments : forward.reference) {
    EXPECT_THAT(forward.posterior.names(), testing::Contains(moments.name));
  }
}

INSTANTIATE_TEST_SUITE_P(All, RealModel, testing::ValuesIn(test::real_posterior_names),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace divfit
