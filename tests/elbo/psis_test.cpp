#include "lib/sampling/psis.hpp"

#include <cmath>

#include "divfit/elbo/weighted_draws.hpp"
#include "tests/support/expect.hpp"

namespace divfit {
namespace {

// The expected values are ArviZ 1.3.0's, for the same weights and a relative efficiency of 1.
TEST(Psis, AgreesWithArviz) {
  struct Row {
    Index count;
    double power, k_hat, largest_share;
  };
  for (const Row& row : {Row{100, 0.3, 0.3993124370038981, 0.09293772770172012},
                         Row{1000, 0.1, 0.1301489870544685, 0.009523516898967996},
                         Row{1000, 0.6, 0.5543452519678076, 0.05387071057223902},
                         Row{4000, 0.9, 0.8290178005203368, 0.08286999997823445},
                         Row{4000, -0.4, -0.3618572063419887, 0.0008416208882886866}}) {
    Vector weights(row.count);
    for (Index i = 0; i < row.count; ++i) {
      const double uniform = std::fmod((i + 1) * 0.6180339887498949, 1.0);
      weights[i] = std::abs(std::expm1(-row.power * std::log(uniform)));
    }
    EXPECT_NEAR(pareto_smooth(weights), row.k_hat, 1e-9);
    EXPECT_NEAR(weights.maxCoeff() / weights.sum(), row.largest_share, 1e-9);
  }
}

TEST(WeightedDraws, SummariesFollowTheWeights) {
  const Vector values = Vector::LinSpaced(4, 1, 4);
  const ParameterSummary summary = summarise(values, values, {"a"}).front();
  EXPECT_NEAR(summary.mean, 3, 1e-12);
  EXPECT_NEAR(summary.sd, 1, 1e-12);
  EXPECT_EQ(summary.q05, 1);
  EXPECT_EQ(summary.median, 3);
  EXPECT_EQ(summary.q95, 4);
}

TEST(WeightedDraws, ResamplingReportsCopiesRatherThanReturningThem) {
  const WeightedDraws draws{Vector::LinSpaced(100, 1, 100), Vector::Constant(100, 0.01), 100, true};
  EXPECT_EQ(resample(draws, 100).sum(), 5050);
  EXPECT_REJECTED(resample(draws, 1000), "worth 100 independent");
}

}  // namespace
}  // namespace divfit
