// Saved fits: exact round trips, the files of version 1, and what is refused.
#include "divfit/formats/saved_fit.hpp"

#include <cmath>
#include <numbers>

#include "divfit/divfit.hpp"
#include "tests/support/expect.hpp"

namespace divfit {
namespace {

std::vector<AnyDistribution> awkward_distributions() {
  Random random(7);
  const Vector mean = 1e5 * random.normals(4, 1);
  const Vector scales = random.uniforms(4, 1);
  const Matrix factor = random.normals(4, 4);
  const Gaussian full = Gaussian::full(mean, factor * factor.transpose());
  const Mixture inner({1.0 / 3, 2.0 / 3}, {full, Gaussian::diagonal(mean, scales)});
  return {Gaussian(1e-300 / 3, 1e150 / 7),
          Gaussian::low_rank(mean, scales, factor.leftCols(2)),
          Mixture({0.1, 0.9}, {inner, Uniform::box(mean, mean + scales)}),
          Binomial(9'999'999'999, 1.0 / 3),
          DiscreteUniform(-5, 7),
          Poisson(std::numbers::pi),
          Beta(1.0 / 3, 1e3 / 7),
          Gamma(1e-2 / 3, 1e9 / 7),
          StudentT(7.0 / 3, -1.0 / 7, 1e-9 / 3),
          Table::from_counts({1, 0, 7, 3}).on({-0.1, 2, 1.0 / 3, 9}),
          Table::from_logits({0.1, 1.7, -infinity})};
}

TEST(SavedFit, LoadsEveryDistributionToTheLastBit) {
  for (const AnyDistribution& original : awkward_distributions()) {
    const std::string json = format_saved_fit({original});
    const SavedFit loaded = parse_saved_fit(json);
    EXPECT_EQ(format_saved_fit(loaded), json);
    EXPECT_EQ(loaded.distribution->draws(20, 1), original->draws(20, 1)) << *original;
    EXPECT_EQ(loaded.distribution->covariance(), original->covariance()) << *original;
  }
}

TEST(SavedFit, KeepsMassesThatUnderflow) {
  const SavedFit loaded = parse_saved_fit(format_saved_fit({Table::from_logits({0, -2000})}));
  EXPECT_EQ(loaded.distribution->log_density(1), -2000);
}

TEST(SavedFit, GrowsLinearlyForALargeDiagonalGaussian) {
  const Gaussian wide = Gaussian::diagonal(Vector::Zero(100'000), Vector::Ones(100'000));
  const std::string json = format_saved_fit({wide});
  EXPECT_LT(json.size(), 1'000'000);
  EXPECT_EQ(parse_saved_fit(json).distribution->dimension(), 100'000);
}

TEST(SavedFit, KeepsAPosteriorsNamesTransformsAndNumbersThatAreNotFinite) {
  const Parameters parameters{positive("τ \"x\""), bounded("p", -1, 2), simplex("w", 3),
                              ordered("c", 2), real_matrix("B", 2, 2)};
  SavedFit fit{Gaussian::diagonal(Vector::Zero(10), Vector::Ones(10)), parameters.names()};
  fit.posterior = SavedPosterior{.elbo = {-infinity, 0, "exact"},
                                 .gap = {infinity, std::nan(""), "none"},
                                 .summary = {{"p", 0.1, 0.2, 0.3, 0.4, 0.5}},
                                 .parameters = parameters};
  const SavedFit loaded = parse_saved_fit(format_saved_fit(fit));
  EXPECT_EQ(loaded.names, fit.names);
  EXPECT_EQ(loaded.posterior->parameters->list(), parameters.list());
  EXPECT_EQ(loaded.posterior->elbo.value, -infinity);
  EXPECT_EQ(loaded.posterior->gap.value, infinity);
  EXPECT_TRUE(std::isnan(loaded.posterior->gap.error));
  EXPECT_EQ(loaded.posterior->summary[0].q95, 0.5);
}

TEST(SavedFit, OpensTheFilesOfVersionOne) {
  struct Known {
    const char* file;
    double mean;
    double variance;
  };
  // Of the last coordinate, from the parameters in each file.
  for (const auto& [file, mean, variance] : std::vector<Known>{{"gaussian-full", 2, 5},
                                                               {"gaussian-diagonal", 2, 9},
                                                               {"gaussian-low-rank", 2, 13},
                                                               {"uniform", 4, 3},
                                                               {"binomial", 1, 0.75},
                                                               {"discrete-uniform", 2, 2},
                                                               {"poisson", 2.5, 2.5},
                                                               {"beta", 0.4, 0.04},
                                                               {"gamma", 1.5, 0.75},
                                                               {"student-t", 1, 8},
                                                               {"categorical", 2, 3},
                                                               {"mixture", 2, 4},
                                                               {"posterior", 0, 0.25}}) {
    const SavedFit fit = load_fit(std::string(VERSION_1_FITS "/") + file + ".json");
    EXPECT_NEAR(fit.distribution->mean().tail(1)[0], mean, 1e-14) << file;
    EXPECT_NEAR(fit.distribution->variances().tail(1)[0], variance, 1e-14) << file;
    EXPECT_EQ(fit.status, "converged") << file;
  }
  const SavedFit posterior = load_fit(VERSION_1_FITS "/posterior.json");
  EXPECT_EQ(posterior.posterior->parameters->constrain(Vector{{3, 0}}), (Vector{{3, 1}}));
}

TEST(SavedFit, TakesABareDistribution) {
  const SavedFit fit =
      parse_saved_fit(R"({"family": "gaussian", "mean": [0, 1], "covariance": [[4, 2], [2, 5]]})");
  EXPECT_EQ(fit.distribution->covariance(), (Matrix{{4, 2}, {2, 5}}));
}

TEST(SavedFit, NamesWhatIsWrong) {
  const auto gaussian = [](const std::string& rest) {
    return parse_saved_fit(R"({"distribution": {"family": "gaussian", )" + rest + "}}");
  };
  EXPECT_REJECTED(parse_saved_fit(R"({"version": 2})"), "version is 2");
  EXPECT_REJECTED(parse_saved_fit("{\n\"a\": 1,"), "line 2");
  EXPECT_REJECTED(parse_saved_fit(R"({"N": 3})"), "has no \"distribution\"");
  EXPECT_REJECTED(parse_saved_fit(std::string(100, '[')), "nested past the limit");
  EXPECT_REJECTED(parse_saved_fit(R"({"family": "binomial", "n": 2.5, "p": 1})"), "n is 2.5");
  EXPECT_REJECTED(gaussian(R"("mean": [0, "x"])"), "distribution.mean[1] must be a number");
  EXPECT_REJECTED(gaussian(R"("mean": [0, 0], "covariance": [[1, 0], [0]])"),
                  "covariance[1] has 1");
  EXPECT_REJECTED(gaussian(R"("mean": [0], "covariance": [[2]], "scales": [1])"), "disagrees");
  EXPECT_REJECTED(gaussian(R"("mean": [0], "scales": [1], "factor": [[1, 1]])"), "more columns");
  EXPECT_REJECTED(format_saved_fit({Samples::of({1, 2})}), "no saved form");
  EXPECT_REJECTED(load_fit("no/such.json"), "cannot read no/such.json");
}

}  // namespace
}  // namespace divfit
