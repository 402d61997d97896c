// One Gaussian, in each form of covariance, on targets whose best Gaussian is known.
#include <cmath>

#include "divfit/families/gaussian_family.hpp"
#include "divfit/posterior/fit.hpp"
#include "tests/posterior/targets.hpp"
#include "tests/support/expect.hpp"

namespace divfit::test {
namespace {

const GaussianFamily diagonal_gaussians{{.covariance = Covariance::diagonal}};

TEST(PosteriorGaussian, FitsAStandardNormalExactlyAndAtOnce) {
  const PosteriorFit result = fit(gaussian_target(Gaussian(0, 1)), GaussianFamily{});
  EXPECT_EQ(result.status, Status::converged);
  EXPECT_NEAR(result.distribution->mean()[0], 0, 1e-6);
  EXPECT_NEAR(result.distribution->variances()[0], 1, 1e-6);
  EXPECT_NEAR(result.gap.value, 0, 1e-6);
  EXPECT_LE(result.trace.size(), 2);
  EXPECT_LT(result.gradient_evaluations, 400);
}

TEST(PosteriorGaussian, CopesWithScalesFromAMillionthToAMillionAndNearCollinearity) {
  const Gaussian unit = equicorrelated(5, 0.999999);
  Vector scales(5);
  scales << 1e-6, 1e6, 1, 1e-3, 1e3;
  const Gaussian target = Gaussian::from_cholesky(7 * scales, scales.asDiagonal() * unit.factor());
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const PosteriorFit result =
        fit(gaussian_target(target), GaussianFamily{}, ReverseKl{}, {.seed = seed});
    EXPECT_EQ(result.status, Status::converged);
    EXPECT_LT(gaussian_kl(result.distribution, target), 1e-3);
  }
}

TEST(PosteriorGaussian, MovesOnlyTheElboAndEvidenceByAnAddedConstant) {
  const Gaussian target = equicorrelated(3, 0.5);
  const PosteriorFit result = fit(gaussian_target(target, 1e9), GaussianFamily{});
  EXPECT_LT(gaussian_kl(result.distribution, target), 1e-3);
  EXPECT_NEAR(result.elbo.value, 1e9, 0.01);
  EXPECT_NEAR(result.log_evidence.value, 1e9, 0.01);
}

TEST(PosteriorGaussian, GivesADiagonalFitTheConditionalVariances) {
  const Gaussian target = equicorrelated(2, 0.9);
  const PosteriorFit result = fit(gaussian_target(target), diagonal_gaussians);
  EXPECT_EQ(result.distribution.as<Gaussian>().form(), Gaussian::Form::diagonal);
  EXPECT_NEAR(result.distribution->variances()[0], 0.19, 1e-3);
  EXPECT_NEAR(gaussian_kl(result.distribution, target), 0.830365603, 1e-4);
  EXPECT_NEAR(result.gap.value, 0.830365603, 0.05);
  EXPECT_EQ(result.parameter_count, 4);
}

TEST(PosteriorGaussian, GivesAnIsotropicFitTheHarmonicMeanVariance) {
  const Gaussian target = Gaussian::diagonal(Vector::Ones(2), Vector::LinSpaced(2, 1, 3));
  const PosteriorFit result =
      fit(gaussian_target(target), GaussianFamily{{.covariance = Covariance::isotropic}});
  EXPECT_NEAR(result.distribution->variances()[0], 1.8, 0.01);
  EXPECT_EQ(result.distribution->variances()[0], result.distribution->variances()[1]);
}

TEST(PosteriorGaussian, RecoversALowRankTarget) {
  for (const Index size : {12, 300}) {
    Random random(3);
    const Gaussian target = Gaussian::low_rank(
        random.normals(size, 1), Vector::LinSpaced(size, 0.5, 2), 0.5 * random.normals(size, 2));
    const PosteriorFit result = fit(
        gaussian_target(target), GaussianFamily{{.covariance = Covariance::low_rank, .rank = 2}});
    EXPECT_EQ(result.distribution.as<Gaussian>().factor().cols(), 2);
    EXPECT_LT(gaussian_kl(result.distribution, target), 0.001 * size) << size;
  }
}

// The targets are normalised, so the best ELBO is minus the least gap.
TEST(PosteriorGaussian, ReachesTheBestElboOnTargetsThatAreNotGaussian) {
  const std::vector<std::pair<Posterior, double>> cases = {
      {student_target(1, 1), 0.182758},
      {known::posterior_of(2, known::banana), 0.560659},
      {known::posterior_of(10, known::funnel), 1.862847},
      {two_mode_target(), 0.510208}};
  for (const auto& [target, gap] : cases) {
    for (std::uint64_t seed = 0; seed < 3; ++seed) {
      const PosteriorFit result =
          fit(target, GaussianFamily{}, ReverseKl{}, {.seed = seed}, {.log_evidence = 0});
      EXPECT_EQ(result.status, Status::converged);
      EXPECT_NEAR(result.elbo.value, -gap, 0.03 + 3 * result.elbo.error) << seed;
    }
  }
}

TEST(PosteriorGaussian, TakesTheHeavierModeRatherThanTheHigher) {
  const Posterior target = mixture_target({0.7, 0.3}, {Gaussian(-6, 1.5), Gaussian(2, 0.2)});
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const PosteriorFit result = fit(target, GaussianFamily{}, ReverseKl{}, {.seed = seed});
    EXPECT_NEAR(result.distribution->mean()[0], -6, 0.1);
    EXPECT_NEAR(result.gap.value, -std::log(0.7), 0.05);
  }
}

TEST(PosteriorGaussian, CorrectsTheSummariesOfAFunnel) {
  const PosteriorFit result = fit(known::posterior_of(10, known::funnel), GaussianFamily{});
  EXPECT_LT(std::sqrt(result.distribution->variances()[0]), 0.6);
  ASSERT_TRUE(result.corrected());
  EXPECT_NEAR(result.summary_of("x[1]").mean, 0, 0.45);
  EXPECT_NEAR(std::log(result.summary_of("x[1]").sd / 3), 0, 0.15);
}

TEST(PosteriorGaussian, FitsFiveThousandParametersWithoutADenseCovariance) {
  const PosteriorFit result = fit(grouped_regression(2500), GaussianFamily{});
  EXPECT_EQ(result.status, Status::converged);
  EXPECT_EQ(result.distribution.as<Gaussian>().form(), Gaussian::Form::low_rank);
  EXPECT_NEAR(result.summary_of("mean[1]").mean, 1, 0.06);
  EXPECT_NEAR(result.summary_of("mean[2]").mean, -0.5, 0.04);
  EXPECT_NEAR(result.summary_of("sd[1]").mean, 0.8, 0.05);
  EXPECT_NEAR(result.summary_of("sd[2]").mean, 0.4, 0.04);
  EXPECT_NEAR(result.summary_of("sigma").mean, 0.5, 0.03);
}

// Its density rises without bound as a group's SD goes to 0, and some climbs end far down there.
TEST(PosteriorGaussian, StaysOutOfTheNeckOfACentredHierarchy) {
  const Posterior target = grouped_regression(150);
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const PosteriorFit result = fit(target, diagonal_gaussians, ReverseKl{}, {.seed = seed});
    ASSERT_EQ(result.status, Status::converged) << result.reason;
    EXPECT_NEAR(result.summary_of("sd[1]").mean, 0.8, 0.15);
    EXPECT_NEAR(result.summary_of("sd[2]").mean, 0.4, 0.12);
  }
}

TEST(PosteriorGaussian, DoesNotCallAFunnelImproper) {
  // x[j] ~ N(50 + mu, SD exp v) and y[j] ~ N(x[j], 1), with the data y[j] = 40 + j.
  const Posterior target = known::posterior_of(22, [](const VectorView& at, VectorOut gradient) {
    const Vector z = (at.tail(20).array() - 50 - at[0]) * std::exp(-at[1]);
    const Vector misses = Vector::LinSpaced(20, 40, 59) - at.tail(20);
    gradient << z.sum() * std::exp(-at[1]) - at[0] / 100, z.squaredNorm() - 20 - at[1] / 100,
        misses - z * std::exp(-at[1]);
    return -0.5 * (z.squaredNorm() + misses.squaredNorm() + at.head(2).squaredNorm() / 100) -
           20 * at[1];
  });
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const PosteriorFit result = fit(target, GaussianFamily{}, ReverseKl{}, {.seed = seed});
    ASSERT_EQ(result.status, Status::converged) << result.reason;
    // The data's variance is 35, of which 1 is noise.
    EXPECT_NEAR(result.summary_of("x[2]").mean, 0.5 * std::log(34), 0.1) << seed;
  }
}

TEST(PosteriorGaussian, RefusesAFullCovariancePastTheLimit) {
  EXPECT_REJECTED(fit(student_target(3000, 5), GaussianFamily{{.covariance = Covariance::full}}),
                  "3000");
}

}  // namespace
}  // namespace divfit::test
