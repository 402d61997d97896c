// The faults that users meet in other libraries: bad points, wrong gradients, spent budgets,
// improper posteriors, and draws that are not what they seem.
#include <cmath>
#include <set>
#include <sstream>

#include "divfit/distributions/log_densities.hpp"
#include "divfit/families/gaussian_family.hpp"
#include "divfit/families/mixture_family.hpp"
#include "divfit/posterior/fit.hpp"
#include "tests/posterior/targets.hpp"
#include "tests/support/expect.hpp"

namespace divfit::test {
namespace {

using ::testing::HasSubstr;

PosteriorFit fit_gaussian(const Posterior& posterior, const FitOptions& options = {}) {
  return fit(posterior, GaussianFamily{}, ReverseKl{}, options);
}

std::string printed(const PosteriorFit& result) { return (std::ostringstream{} << result).str(); }

// rate ~ Gamma(3, 2)
Posterior gamma_target() {
  return Posterior::with_gradient({positive("rate")}, [](const VectorView& x, VectorOut gradient) {
    gradient[0] = 2 / x[0] - 2;
    return gamma_log_density(x[0], 3.0, 2.0);
  });
}

TEST(PosteriorHardInputs, FitsAnUncentredRegression) {
  const Vector years = Vector::LinSpaced(61, 3950, 4010);
  const Vector y = 9 + 0.02 * (years.array() - 3980);
  const PosteriorFit result =
      fit_gaussian(known::posterior_of(2, [&](const VectorView& x, VectorOut slope) {
        const Vector misses = y.array() - x[0] - x[1] * years.array();
        slope << misses.sum(), misses.dot(years);
        return -0.5 * misses.squaredNorm();
      }));
  const double sd = 1 / std::sqrt((years.array() - 3980).square().sum());
  EXPECT_NEAR(result.distribution->mean()[1], 0.02, 0.01 * sd);
  EXPECT_NEAR(result.summary_of("x[2]").mean, 0.02, 0.15 * sd);
  EXPECT_NEAR(result.summary_of("x[2]").sd, sd, 0.15 * sd);
}

TEST(PosteriorHardInputs, GoesOnPastBadPointsInATailAndAtTheStart) {
  for (const bool throws : {true, false}) {
    const PosteriorFit result =
        fit_gaussian(known::posterior_of(2, [throws](const VectorView& x, VectorOut gradient) {
          if (x[0] < 1 && throws) throw std::domain_error("x is too small");
          gradient = 5 - x.array();
          return x[0] < 1 ? NAN : -0.5 * gradient.squaredNorm();
        }));
    EXPECT_EQ(result.status, Status::converged);
    EXPECT_GT(result.rejections, 0);
    EXPECT_THAT(printed(result), HasSubstr(throws ? "x is too small" : "NaN"));
    EXPECT_LT(gaussian_kl(result.distribution,
                          Gaussian::diagonal(Vector::Constant(2, 5), Vector::Ones(2))),
              0.01);
  }
}

TEST(PosteriorHardInputs, SummarisesADensityThatPeaksAtAWall) {
  const PosteriorFit result =
      fit_gaussian(known::posterior_of(1, [](const VectorView& x, VectorOut slope) {
        slope[0] = -x[0];
        return x[0] < 0 ? NAN : -0.5 * x[0] * x[0];
      }));
  EXPECT_EQ(result.status, Status::converged);
  EXPECT_NEAR(result.summary[0].mean, 0.797885, 0.09);
  EXPECT_NEAR(result.summary[0].sd, 0.602810, 0.09);
}

TEST(PosteriorHardInputs, FailsQuicklyAndSaysWhyWhenEverythingIsNaN) {
  const PosteriorFit result =
      fit_gaussian(known::posterior_of(3, [](const VectorView&, const VectorOut&) { return NAN; }));
  EXPECT_EQ(result.status, Status::failed);
  EXPECT_THAT(result.reason, HasSubstr("NaN"));
  EXPECT_LT(result.evaluations, 500);
  EXPECT_REJECTED(result.draws(10), "NaN");
}

TEST(PosteriorHardInputs, NamesTheCoordinateOfAWrongGradient) {
  const Posterior flipped = known::posterior_of(3, [](const VectorView& x, VectorOut gradient) {
    gradient << -x[0], x[1], -x[2];
    return -0.5 * x.squaredNorm();
  });
  EXPECT_REJECTED(fit_gaussian(flipped), "x[2]");
}

TEST(PosteriorHardInputs, KeepsTheBestFitWhenTheIterationsRunOut) {
  const Gaussian far = Gaussian::diagonal(Vector::Constant(10, 8), Vector::Constant(10, 0.01));
  const PosteriorFit result =
      fit_gaussian(known::posterior_of(10, known::funnel), {.start = far, .max_iterations = 10});
  EXPECT_EQ(result.status, Status::out_of_budget);
  EXPECT_THAT(result.reason, HasSubstr("10 iterations"));
  ASSERT_EQ(result.trace.size(), 10);
  EXPECT_LT(result.trace.back().objective, result.trace.front().objective);
  EXPECT_GT(result.elbo.value, -result.trace.front().objective);

  const PosteriorFit resumed =
      fit_gaussian(known::posterior_of(10, known::funnel), {.start = result.distribution});
  EXPECT_EQ(resumed.status, Status::converged);
  EXPECT_NEAR(resumed.elbo.value, -1.862847, 0.03 + 3 * resumed.elbo.error);
}

TEST(PosteriorHardInputs, ReturnsAFitWhereverTheEvaluationsRunOut) {
  const std::vector<AnyFamily> families = {GaussianFamily{},
                                           GaussianFamily{{.covariance = Covariance::diagonal}},
                                           MixtureFamily{GaussianFamily{}, {.k = 3}}};
  for (const AnyFamily& family : families) {
    for (std::int64_t most = 1; most < 1000; most += 1 + most / 2) {
      const PosteriorFit result = fit(known::posterior_of(4, known::funnel), family, ReverseKl{},
                                      {.max_evaluations = most});
      EXPECT_EQ(result.status, Status::out_of_budget) << most;
      EXPECT_EQ(result.summary.size(), 4);
      EXPECT_LT(result.evaluations, most + 1000);
    }
  }
}

TEST(PosteriorHardInputs, StopsOnTimeAndOnRequest) {
  EXPECT_EQ(fit_gaussian(known::posterior_of(10, known::funnel), {.max_seconds = 1e-9}).status,
            Status::out_of_budget);
  const PosteriorFit result =
      fit_gaussian(known::posterior_of(10, known::funnel),
                   {.progress = [](const Progress& now) { return now.iteration < 2; }});
  EXPECT_EQ(result.status, Status::cancelled);
  EXPECT_EQ(result.trace.size(), 2);
}

TEST(PosteriorHardInputs, StartsFromAnEarlierFit) {
  const PosteriorFit light = fit_gaussian(two_mode_target(), {.start = Gaussian(2.5, 0.5)});
  EXPECT_NEAR(light.distribution->mean()[0], 3, 0.05);
  EXPECT_NEAR(light.gap.value, 0.915605, 0.05);
  const PosteriorFit split =
      fit(known::posterior_of(2, known::banana), MixtureFamily{GaussianFamily{}, {.k = 2}},
          ReverseKl{}, {.start = fit_gaussian(known::posterior_of(2, known::banana)).distribution});
  EXPECT_GT(split.elbo.value, -0.45);
  EXPECT_REJECTED(fit_gaussian(known::posterior_of(2, known::banana), {.start = Gaussian(0, 1)}),
                  "start");
}

TEST(PosteriorHardInputs, ReportsAnImproperPosterior) {
  const Posterior separated = known::posterior_of(2, [](const VectorView& b, VectorOut gradient) {
    double total = 0;
    for (const double x : {-2.0, -1.0, -0.5, 0.5, 1.0, 3.0}) {
      const double side = x > 0 ? 1 : -1;
      const double margin = side * (b[0] + b[1] * x);
      total += std::min(margin, 0.0) - std::log1p(std::exp(-std::abs(margin)));
      gradient[0] += side / (1 + std::exp(margin));
      gradient[1] += side * x / (1 + std::exp(margin));
    }
    return total;
  });
  const Posterior only_the_sum =
      known::posterior_of(2, [](const VectorView& x, VectorOut gradient) {
        gradient.setConstant(1 - x.sum());
        return -0.5 * gradient[0] * gradient[0];
      });
  const Posterior unused = known::posterior_of(2, [](const VectorView& x, VectorOut gradient) {
    gradient[0] = -x[0];
    return -0.5 * x[0] * x[0];
  });
  for (const Posterior& improper : {separated, only_the_sum, unused}) {
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
      const PosteriorFit result = fit_gaussian(improper, {.seed = seed});
      EXPECT_EQ(result.status, Status::no_finite_optimum) << seed;
      EXPECT_THAT(printed(result), HasSubstr("improper"));
      EXPECT_TRUE(std::isnan(result.gap.value));
    }
  }
}

TEST(PosteriorHardInputs, ReportsUnevenWeightsRatherThanRepeatingADraw) {
  const PosteriorFit result = fit(grouped_regression(400), GaussianFamily{{Covariance::isotropic}});
  // The data were drawn with group SDs of 0.8 and 0.4, so the fit must be out of the funnel's neck.
  EXPECT_GT(result.distribution->mean().segment(2, 2).minCoeff(), std::log(0.1));
  EXPECT_FALSE(result.corrected());
  EXPECT_THAT(printed(result), HasSubstr("Summaries of the fit alone"));
  const Vector first = result.draws(500).col(0);
  EXPECT_EQ(std::set(first.begin(), first.end()).size(), 500);
}

TEST(PosteriorHardInputs, RepeatsForOneSeedOnAnyNumberOfThreads) {
  const Posterior target = grouped_regression(10);
  const PosteriorFit one = fit_gaussian(target, {.seed = 4, .threads = 1});
  const PosteriorFit two = fit_gaussian(target, {.seed = 4, .threads = 2});
  EXPECT_EQ(one.distribution->covariance(), two.distribution->covariance());
  EXPECT_EQ(one.gap.value, two.gap.value);
  EXPECT_EQ(one.evaluations, two.evaluations);
  EXPECT_EQ(one.draws(20), two.draws(20));
  EXPECT_NE(one.gap.value, fit_gaussian(target, {.seed = 5}).gap.value);
}

TEST(PosteriorHardInputs, GivesNamedSummariesAndDrawsOnTheUsersScale) {
  const PosteriorFit result = fit_gaussian(gamma_target());
  EXPECT_EQ(result.names, std::vector<std::string>{"rate"});
  EXPECT_EQ(result.parameters.value().list(), std::vector{positive("rate")});
  EXPECT_TRUE(result.corrected());
  EXPECT_NEAR(result.summary_of("rate").mean, 1.5, 0.1);
  EXPECT_REJECTED(result.summary_of("scale"), "scale");

  // More than the fit's own draws are worth. The best log-normal has an SD of 0.94.
  const Matrix draws = result.draws(20'000);
  EXPECT_GT(draws.minCoeff(), 0);
  EXPECT_NEAR(draws.mean(), 1.5, 0.03);
  EXPECT_NEAR(std::sqrt((draws.array() - draws.mean()).square().mean()), std::sqrt(0.75), 0.03);
  EXPECT_GT(result.approximate_draws(100).minCoeff(), 0);
  EXPECT_REJECTED(result.draws(-1), "count");
}

}  // namespace
}  // namespace divfit::test
