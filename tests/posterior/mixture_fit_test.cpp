// Mixtures of Gaussians on multimodal, bent and heavy-tailed targets, and ranking by the gap.
#include <cmath>

#include "divfit/distributions/mixture.hpp"
#include "divfit/families/gaussian_family.hpp"
#include "divfit/families/mixture_family.hpp"
#include "divfit/posterior/fit.hpp"
#include "tests/posterior/targets.hpp"
#include "tests/support/expect.hpp"

namespace divfit::test {
namespace {

MixtureFamily gaussian_mixtures(std::optional<Index> k = std::nullopt) {
  return MixtureFamily{GaussianFamily{}, {.k = k}};
}

TEST(PosteriorMixture, RecoversTwoModes) {
  const PosteriorFit result = fit(two_mode_target(), gaussian_mixtures(2));
  const auto& mixture = result.distribution.as<Mixture>();
  EXPECT_EQ(result.status, Status::converged);
  EXPECT_NEAR(mixture.weights()[0], 0.6, 0.005);
  EXPECT_NEAR(mixture.components()[0]->mean()[0], -3, 0.02);
  EXPECT_NEAR(mixture.components()[1]->mean()[0], 3, 0.02);
  EXPECT_NEAR(mixture.components()[1]->variances()[0], 0.49, 0.02);
  EXPECT_NEAR(result.gap.value, 0, 0.002);
  EXPECT_EQ(result.parameter_count, 5);
}

TEST(PosteriorMixture, ChoosesOneComponentForEachModeInTenDimensions) {
  const auto at = [](double centre) {
    return Gaussian::diagonal(Vector::Constant(10, centre), Vector::Ones(10));
  };
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const PosteriorFit result = fit(mixture_target({0.6, 0.4}, {at(-4), at(4)}),
                                    gaussian_mixtures(), ReverseKl{}, {.seed = seed});
    ASSERT_EQ(result.distribution.as<Mixture>().size(), 2);
    EXPECT_NEAR(result.distribution.as<Mixture>().weights()[0], 0.6, 0.005);
    EXPECT_NEAR(result.elbo.value, 0, 0.002);
  }
}

TEST(PosteriorMixture, ChoosesOneComponentForAGaussian) {
  const PosteriorFit result = fit(gaussian_target(equicorrelated(4, 0.7)), gaussian_mixtures());
  EXPECT_EQ(result.distribution.as<Mixture>().size(), 1);
}

TEST(PosteriorMixture, SeparatesComponentsThatShareOneMode) {
  const Posterior skewed = mixture_target({0.5, 0.5}, {Gaussian(0, 0.5), Gaussian(1.5, 1.5)});
  const PosteriorFit result = fit(skewed, gaussian_mixtures(2));
  EXPECT_NEAR(result.elbo.value, 0, 0.01);
}

TEST(PosteriorMixture, ImprovesOnTheBestGaussianForABendAndForHeavyTails) {
  EXPECT_GT(fit(known::posterior_of(2, known::banana), gaussian_mixtures()).elbo.value,
            -0.560659 / 4);
  EXPECT_GT(fit(student_target(1, 1), gaussian_mixtures(3)).elbo.value, -0.182758 / 4);
}

TEST(PosteriorMixture, TakesDiagonalComponents) {
  const MixtureFamily family{GaussianFamily{{.covariance = Covariance::diagonal}}, {.k = 3}};
  const PosteriorFit result = fit(gaussian_target(equicorrelated(2, 0.9)), family);
  for (const AnyDistribution& component : result.distribution.as<Mixture>().components()) {
    EXPECT_EQ(component.as<Gaussian>().form(), Gaussian::Form::diagonal);
  }
  EXPECT_GT(result.elbo.value, -0.830365603 / 2);
}

TEST(PosteriorMixture, RefusesTooManyComponents) {
  EXPECT_REJECTED(fit(known::posterior_of(2, known::banana), gaussian_mixtures(33)), "33");
}

TEST(PosteriorCompare, RanksFamiliesByTheirGap) {
  const Gaussian tilted = equicorrelated(2, 0.9);
  const Gaussian other = Gaussian::from_cholesky(Vector::Constant(2, -8), tilted.factor());
  const std::vector<PosteriorFit> fits =
      compare(mixture_target({0.6, 0.4}, {tilted, other}),
              {GaussianFamily{{.covariance = Covariance::diagonal}}, gaussian_mixtures(2),
               GaussianFamily{}});
  ASSERT_EQ(fits.size(), 3);
  EXPECT_NEAR(fits[0].gap.value, 0, 0.05);
  EXPECT_NEAR(fits[1].gap.value, -std::log(0.6), 0.05);
  EXPECT_NEAR(fits[2].gap.value, 0.830365603 - std::log(0.6), 0.07);
  EXPECT_REJECTED(compare(known::posterior_of(2, known::banana), {}), "families");
}

}  // namespace
}  // namespace divfit::test
