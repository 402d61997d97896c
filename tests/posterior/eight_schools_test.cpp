// Eight schools on its published data (Rubin 1981). The evidence is by quadrature over tau.
#include "divfit/distributions/log_densities.hpp"
#include "divfit/families/gaussian_family.hpp"
#include "divfit/posterior/fit.hpp"
#include "tests/support/expect.hpp"

namespace divfit::test {
namespace {

TEST(EightSchools, GivesTheElboTheEvidenceAndTheGapBetweenThem) {
  const std::vector<double> effects = {28, 8, -3, 7, -1, 1, 18, 12};
  const std::vector<double> errors = {15, 10, 16, 11, 9, 11, 10, 18};
  const Posterior schools{{real("mu"), positive("tau"), reals("eta", 8)}, [&](const auto& z) {
                            const auto mu = z.scalar("mu");
                            const auto tau = z.scalar("tau");
                            const auto eta = z.vector("eta");
                            auto total = normal_log_density(mu, 0.0, 5.0) +
                                         student_t_log_density(tau, 1.0, 0.0, 5.0);
                            for (int j = 0; j < 8; ++j) {
                              total += normal_log_density(eta[j], 0.0, 1.0) +
                                       normal_log_density(effects[j], mu + tau * eta[j], errors[j]);
                            }
                            return total;
                          }};
  const PosteriorFit result = fit(schools, GaussianFamily{});
  EXPECT_EQ(result.status, Status::converged);
  EXPECT_NEAR(result.elbo.value, -32.228, 0.05);
  EXPECT_NEAR(result.log_evidence.value, -32.0045, 0.05);
  EXPECT_NEAR(result.gap.value, result.log_evidence.value - result.elbo.value, 1e-9);
  EXPECT_EQ(result.divergence.value, result.gap.value);
  EXPECT_EQ(result.verdict, Verdict::reliable);
}

}  // namespace
}  // namespace divfit::test
