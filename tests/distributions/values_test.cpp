#include <boost/math/distributions/beta.hpp>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/gamma.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <numbers>

#include "divfit/distributions/beta.hpp"
#include "divfit/distributions/binomial.hpp"
#include "divfit/distributions/gamma.hpp"
#include "divfit/distributions/kernel_density.hpp"
#include "divfit/distributions/log_densities.hpp"
#include "divfit/distributions/marginal.hpp"
#include "divfit/distributions/poisson.hpp"
#include "divfit/distributions/student_t.hpp"
#include "divfit/distributions/uniform.hpp"
#include "lib/core/parallel.hpp"
#include "lib/nodes/sobol.hpp"
#include "tests/support/distributions.hpp"
#include "tests/support/expect.hpp"

namespace divfit {
namespace {
using namespace testing_data;

TEST(Densities, MatchBoost) {
  namespace bm = boost::math;
  for (const double x : {1e-9, 0.3, 0.99}) {
    EXPECT_NEAR(Beta(2.5, 0.7).log_density(x), std::log(pdf(bm::beta_distribution(2.5, 0.7), x)),
                1e-12);
    EXPECT_NEAR(Gamma(3.5, 4).log_density(x), std::log(pdf(bm::gamma_distribution(3.5, 0.25), x)),
                1e-12);
    EXPECT_NEAR(StudentT(3, 1, 2).log_density(x), std::log(pdf(bm::students_t(3), (x - 1) / 2) / 2),
                1e-12);
  }
  EXPECT_NEAR(Binomial(900, 0.2).log_density(150), std::log(pdf(bm::binomial(900, 0.2), 150)),
              1e-11);
}

TEST(Densities, AreRightAtAndBeyondTheEdgeOfTheSupport) {
  EXPECT_DOUBLE_EQ(Gamma(1, 2).log_density(0), std::log(2));
  EXPECT_EQ(Gamma(0.5, 2).log_density(0), infinity);
  EXPECT_EQ(Gamma(2, 2).log_density(0), -infinity);
  EXPECT_EQ(Gamma(2, 2).log_density(-1), -infinity);
  EXPECT_NEAR(Beta(3, 1).log_density(1), std::log(3), 1e-15);
  EXPECT_EQ(Binomial(4, 0).log_density(0), 0);
  EXPECT_EQ(Binomial(4, 0.5).log_density(1.5), -infinity);
  EXPECT_EQ(Uniform(0, 1).log_density(1), 0);
  EXPECT_EQ(Gaussian(0, 1).quantile(0), -infinity);
  EXPECT_EQ(Gaussian(0, 1).quantile(1), infinity);
  EXPECT_NEAR(two_modes().log_density(-103),
              std::log(0.6) - 5000 - 0.5 * std::log(2 * std::numbers::pi), 1e-9);
}

TEST(Densities, NormalQuantilesOfAnArrayMatchBoost) {
  Matrix levels = Random(3).uniforms(1001, 3);
  levels.col(1) = (-700 * levels.col(1).array()).exp();
  levels.col(2) = 1 - (-36 * levels.col(2).array()).exp();
  const Matrix quantiles = standard_normal_quantiles(levels);
  for (Index i = 0; i < levels.size(); ++i) {
    const double expected = quantile(boost::math::normal(), levels(i));
    EXPECT_NEAR(quantiles(i), expected, 4e-15 * std::abs(expected)) << levels(i);
  }
  EXPECT_EQ(standard_normal_quantiles(Matrix{{0, 0.5, 1}}), (Matrix{{-infinity, 0, infinity}}));
}

TEST(Densities, DiscreteQuantilesInvertTheCdfAtItsSteps) {
  const Binomial binomial(12, 0.3);
  const Poisson poisson(3);
  for (int x = 0; x < 10; ++x) {
    EXPECT_EQ(binomial.quantile(binomial.cdf(x)), x);
    EXPECT_EQ(poisson.quantile(poisson.cdf(x)), x);
  }
}

TEST(Densities, ALowRankGaussianKeepsItsDigitsAsOneScaleVanishes) {
  Random random(6);
  for (const Index rank : {1, 2, 3}) {
    const Gaussian low_rank = Gaussian::low_rank(Vector::Zero(5), Vector{{1, 2, 1e-140, 1, 0.5}},
                                                 random.normals(5, rank));
    const Gaussian full = Gaussian::full(low_rank.mean(), low_rank.covariance());
    const Matrix points = full.draws(20);
    EXPECT_LT((low_rank.log_densities(points) - full.log_densities(points)).norm(), 1e-6) << rank;
  }
}

TEST(Densities, AKernelDensityMatchesThePlainSumNearAndFar) {
  Random random(7);
  for (const Index dimension : {2, 3, 5}) {
    const Samples samples(random.normals(5000, dimension), random.uniforms(5000, 1));
    const double width = 0.3;
    const Matrix points =
        Vector::LinSpaced(200, 0, 8).asDiagonal() * random.normals(200, dimension);
    const Vector found = KernelDensity(samples, width).log_densities(points);
    for (Index i = 0; i < points.rows(); ++i) {
      const Eigen::ArrayXd logs =
          (samples.points().rowwise() - points.row(i)).rowwise().squaredNorm() /
          (-2 * width * width);
      const double sum = (samples.weights().array() * (logs - logs.maxCoeff()).exp()).sum();
      EXPECT_NEAR(found[i],
                  logs.maxCoeff() + std::log(sum) -
                      dimension * std::log(width * std::sqrt(2 * std::numbers::pi)),
                  1e-7);
    }
  }
}

TEST(Densities, EveryFormOfAGaussianAgreesInManyDimensions) {
  Random random(5);
  const Gaussian low_rank =
      Gaussian::low_rank(random.normals(40, 1), random.uniforms(40, 1), random.normals(40, 3));
  const Gaussian full = Gaussian::full(low_rank.mean(), low_rank.covariance());
  const Matrix points = full.draws(37);
  EXPECT_LT((low_rank.log_densities(points) - full.log_densities(points)).norm(), 1e-8);
}

TEST(Densities, DoNotDependOnTheNumberOfThreads) {
  const Mixture mixture({0.3, 0.7}, {correlated_triple(), correlated_triple(4)});
  Vector alone;
  with_threads(1, [&] { alone = mixture.log_densities(mixture.draws(50000)); });
  EXPECT_EQ(alone, mixture.log_densities(mixture.draws(50000)));
}

TEST(Tables, ComeFromCountsLogitsAndHistograms) {
  EXPECT_DOUBLE_EQ(five_cards().log_total(), std::log(9));
  EXPECT_EQ(five_cards().sample_size(), 9);
  EXPECT_DOUBLE_EQ(Table::from_logits({0, -1000}).log_density(1), -1000);
  EXPECT_EQ(Table::from_counts({1e308, 1e308}).probabilities(), (Vector{{0.5, 0.5}}));
  EXPECT_EQ(Table::from_counts({1, 2, 1}).on({5, 3, 5}).probabilities(), (Vector{{0.5, 0.5}}));
  const Table histogram = Samples::of({0, 0.1, 0.6, 1}).histogram(2, 0, 1);
  EXPECT_EQ(histogram.values(), (Vector{{0.25, 0.75}}));
  EXPECT_EQ(histogram.probabilities(), (Vector{{0.5, 0.5}}));
}

TEST(Tables, AreSmoothedOnlyOnRequest) {
  const Table certain = Table::from_probabilities({1, 0});
  EXPECT_DOUBLE_EQ(certain.smoothed(0.5).probabilities()[1], 0.25);
  EXPECT_DOUBLE_EQ(certain.label_smoothed(0.1).probabilities()[1], 0.05);
}

TEST(KernelSmoothing, BinningManySamplesKeepsTheDensity) {
  const Samples samples(two_modes().draws(6000));
  const KernelDensity smoothed(samples, 0.3);
  for (const double x : {-3.0, 0.0, 2.5}) {
    const double direct = (-0.5 * ((samples.points().array() - x) / 0.3).square()).exp().mean() /
                          (0.3 * std::sqrt(2 * std::numbers::pi));
    EXPECT_NEAR(smoothed.log_density(x), std::log(direct), 2e-3);
  }
}

TEST(Sobol, FillsEveryStratumAndGoesPastTheTable) {
  const Matrix points = sobol_points(64, 3700, 1);
  for (const Index column : {0, 1, 17, 3666}) {
    EXPECT_EQ(Samples(points.col(column)).histogram(64, 0, 1).probabilities().minCoeff(), 1.0 / 64);
  }
  EXPECT_GT(points.minCoeff(), 0);
  EXPECT_NE(points, sobol_points(64, 3700, 2));
}

TEST(Gaussian, WideDensitiesAndMomentsMatchTheirDefinitions) {
  Random random(21);
  for (const Index dimension : {7, 33, 70, 263}) {
    const Matrix lower = Matrix(0.1 * random.normals(dimension, dimension)
                                          .triangularView<Eigen::StrictlyLower>()
                                          .toDenseMatrix()) +
                         Matrix::Identity(dimension, dimension);
    const Gaussian gaussian = Gaussian::from_cholesky(random.normals(dimension, 1), lower);
    const Matrix normals = random.normals(1101, dimension);
    const Matrix points =
        normals.lazyProduct(lower.transpose()).rowwise() + gaussian.mean().transpose();
    const Vector expected =
        -0.5 * (normals.rowwise().squaredNorm().array() + dimension * log_two_pi);
    EXPECT_TRUE(gaussian.log_densities(points).isApprox(expected, 1e-12)) << dimension;
    for (const double least : {0.0, 0.8}) {
      Vector weights = (random.uniforms(points.rows(), 1).array() - least).max(0);
      weights /= weights.sum();
      const Matrix centred = points.rowwise() - weights.transpose().lazyProduct(points).eval();
      const Matrix weighted = weights.asDiagonal() * centred;
      EXPECT_TRUE(Samples(points, weights)
                      .covariance()
                      .isApprox(weighted.transpose().lazyProduct(centred), 1e-12))
          << dimension;
    }
  }
}

TEST(Marginal, KeepsTheMomentsOfItsAxes) {
  const Vector mean{{1, 2, 3}};
  const Gaussian full = Gaussian::full(mean, Matrix{{4, 1, -2}, {1, 3, 0.5}, {-2, 0.5, 5}});
  const Gaussian low_rank = Gaussian::low_rank(mean, mean, Vector{{1, -1, 2}});
  const Uniform box = Uniform::box(-mean, mean);
  const std::vector<Index> axes{2, 0};
  for (const AnyDistribution& whole : std::vector<AnyDistribution>{
           full, low_rank, Gaussian::diagonal(mean, mean), box, Mixture({0.3, 0.7}, {full, box}),
           Samples(full.draws(4), {1, 2, 3, 4})}) {
    const AnyDistribution part = marginal(whole, axes);
    EXPECT_TRUE(part->mean().isApprox(whole->mean()(axes), 1e-14)) << whole;
    EXPECT_TRUE(part->covariance().isApprox(whole->covariance()(axes, axes), 1e-14)) << whole;
  }
  EXPECT_REJECTED(marginal(full, {3}), "an axis is 3");
  EXPECT_REJECTED(marginal(full, {1, 1}), "listed twice");
}

TEST(BadInput, NamesTheArgumentIndexAndValue) {
  EXPECT_REJECTED(Table::from_probabilities({0.1, 0.3}), "sum to 0.4");
  EXPECT_REJECTED(Table::from_probabilities({-0.1, 1.1}), "probabilities[0] is -0.1");
  EXPECT_REJECTED(Table::from_counts({0, 0}), "all 0");
  EXPECT_REJECTED(Table::from_counts({}), "empty");
  EXPECT_REJECTED(Table::from_logits({0, std::nan("")}), "logits[1] is nan");
  EXPECT_REJECTED(Samples(Matrix{{1, 2}, {3, infinity}}), "points[1, 1] is inf");
  EXPECT_REJECTED(Samples::of({1, 2}, {1}), "weights has size 1");
  EXPECT_REJECTED(Samples::of({1, 2}).log_density(1), "no density");
  EXPECT_REJECTED(Gaussian(0, -1), "sd[0] is -1");
  EXPECT_REJECTED(Gaussian::full(Vector::Zero(2), Matrix::Ones(2, 2)), "rank 1 of 2");
  EXPECT_REJECTED(Gaussian::full(Vector::Zero(2), Matrix{{1, 0.5}, {0, 1}}), "symmetric");
  EXPECT_REJECTED(correlated_pair().cdf(0), "2 dimensions");
  EXPECT_REJECTED(Binomial(4, 1.5), "p is 1.5");
  EXPECT_REJECTED(Uniform(1, 1), "upper − lower");
  EXPECT_REJECTED(Mixture({0.5, 0.5}, {Gaussian(0, 1), Poisson(1)}), "components[1]");
  EXPECT_REJECTED(Gaussian(0, 1).draws(Index{1} << 40), "past the limit");
}

}  // namespace
}  // namespace divfit
