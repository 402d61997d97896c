// Ten real posteriors with default options. benchmark_posterior_accuracy runs more seeds.
#include "divfit/families/gaussian_family.hpp"
#include "tests/posterior/accuracy.hpp"
#include "tests/support/expect.hpp"

namespace divfit::test {
namespace {

class RealPosteriorFit : public ::testing::TestWithParam<std::string> {};

TEST_P(RealPosteriorFit, IsAccurateAndReachesTheBestGaussianElbo) {
  if (!have_real_posteriors()) GTEST_SKIP() << "DIVFIT_POSTERIORS is not set";
  const RealPosterior real = real_posterior(GetParam());
  for (std::uint64_t seed = 0; seed < 2; ++seed) {
    const PosteriorFit result = fit(real.posterior, GaussianFamily{}, ReverseKl{}, {.seed = seed});
    const SummaryErrors errors = summary_errors(result, real);
    EXPECT_EQ(result.status, Status::converged);
    EXPECT_TRUE(errors.is_accurate()) << errors.mean << " / " << errors.sd << " on seed " << seed;
    EXPECT_NEAR(result.elbo.value, real.best_gaussian_elbo, 0.05) << seed;
    EXPECT_NEAR(result.log_evidence.value, real.log_evidence, 0.05) << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(All, RealPosteriorFit, ::testing::ValuesIn(real_posterior_names),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace divfit::test
