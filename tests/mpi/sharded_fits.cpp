// Runs under mpirun. Each rank also fits all the data alone, which the sharded fit must match.
#include "divfit/distributions/log_densities.hpp"
#include "divfit/fit/fit.hpp"
#include "divfit/posterior/fit.hpp"
#include "divfit/shards/mpi.hpp"
#include "divfit/shards/sharded_posterior.hpp"
#include "divfit/shards/sharded_samples.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/families.hpp"

namespace divfit {
namespace {
using namespace testing_data;

// Shares of unequal size.
Matrix own_rows(const Matrix& all, const Ranks& ranks) {
  const auto start = [&](Index rank) {
    return all.rows() * rank * rank / (ranks.size() * ranks.size());
  };
  return all.middleRows(start(ranks.rank()), start(ranks.rank() + 1) - start(ranks.rank()));
}

void expect_same_fit(const Matrix& all, const Family& family,
                     const Divergence& divergence = ForwardKl{}) {
  const MpiRanks ranks;
  const Fit alone = fit(Samples(all), family, divergence, {.threads = 1});
  ranks.run([&] {
    const Fit shared =
        fit(ShardedSamples(own_rows(all, ranks), ranks), family, divergence, {.threads = 1});
    EXPECT_EQ(shared.status, alone.status) << shared;
    EXPECT_NEAR(shared.divergence.value, alone.divergence.value, 1e-12) << shared;
    EXPECT_NEAR(*shared.bic, *alone.bic, 1e-6) << shared;
    EXPECT_LT((shared.distribution->covariance() - alone.distribution->covariance()).norm(), 1e-9)
        << shared;
  });
}

TEST(Sharded, SamplesGiveTheSameFit) {
  const Matrix clusters =
      Mixture({0.3, 0.7}, {correlated_triple(), correlated_triple(3)}).draws(10000);
  expect_same_fit(clusters, GaussianFamily{});
  expect_same_fit(clusters, UniformFamily{});
  expect_same_fit(clusters, MixtureFamily(GaussianFamily{}, {.k = 2}));
  expect_same_fit(clusters.topRows(300), MixtureFamily(GaussianFamily{}));
  expect_same_fit(Gamma(3, 2).draws(5000), GammaFamily{});
  expect_same_fit(StudentT(5).draws(5001), StudentTFamily{});
  expect_same_fit(Binomial(20, 0.6).draws(5000), BinomialFamily{}, Hellinger{});
}

TEST(Sharded, ALikelihoodGivesTheSamePosterior) {
  const MpiRanks ranks;
  const Matrix all = Gaussian(3, 2).draws(200);
  const Parameters parameters = {real("mean"), positive("sd")};
  const auto prior = [](const auto& z) {
    return normal_log_density(z.scalar("mean"), 0.0, 10.0) - z.scalar("sd");
  };
  const auto likelihood_of = [](Vector data) {
    return [data = std::move(data)](const auto& z) {
      auto sum = 0.0 * z.scalar("sd");
      for (const double y : data) sum += normal_log_density(y, z.scalar("mean"), z.scalar("sd"));
      return sum;
    };
  };
  const PosteriorFit alone =
      fit(Posterior(parameters, prior, likelihood_of(all)), GaussianFamily{});
  ranks.run([&] {
    const PosteriorFit shared =
        fit(sharded_posterior(parameters, prior, likelihood_of(own_rows(all, ranks)), ranks),
            GaussianFamily{});
    EXPECT_NEAR(shared.elbo.value, alone.elbo.value, 1e-8);
    EXPECT_NEAR(shared.log_evidence.value, alone.log_evidence.value, 1e-8);
    EXPECT_NEAR(shared.summary_of("sd").mean, alone.summary_of("sd").mean, 1e-8);
  });
}

TEST(Sharded, AnErrorOnOneRankEndsAllWithItsMessage) {
  const MpiRanks ranks;
  Matrix rows = Gaussian(0, 1).draws(10);
  if (ranks.rank() == ranks.size() - 1) rows(7) = infinity;
  const std::string message =
      "rank " + std::to_string(ranks.size() - 1) + ": Samples: points[7] is inf";
  EXPECT_THAT([&] { ranks.run([&] { fit(ShardedSamples(rows, ranks), GaussianFamily{}); }); },
              ::testing::ThrowsMessage<std::runtime_error>(::testing::HasSubstr(message)));
}

TEST(Sharded, RanksThatDisagreeAreStopped) {
  const MpiRanks ranks;
  if (ranks.size() == 1) GTEST_SKIP() << "one rank cannot disagree";
  EXPECT_THAT(
      [&] { ranks.run([&] { ShardedSamples(Matrix::Ones(5, 1 + ranks.rank()), ranks).mean(); }); },
      ::testing::ThrowsMessage<std::runtime_error>(::testing::HasSubstr("out of step")));
}

TEST(Sharded, WorkThatWouldGatherEveryRowIsRefused) {
  const MpiRanks ranks;
  const ShardedSamples data(Gaussian(0, 1).draws(10), ranks);
  EXPECT_REJECTED(fit(data, GaussianFamily{}, Wasserstein{}), "use forward-kl");
}

}  // namespace
}  // namespace divfit

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
  ::testing::InitGoogleMock(&argc, argv);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  return status;
}
