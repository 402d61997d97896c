#include "divfit/conformance/conformance.hpp"

#include "divfit/distributions/beta.hpp"
#include "divfit/distributions/binomial.hpp"
#include "divfit/distributions/discrete_uniform.hpp"
#include "divfit/distributions/gamma.hpp"
#include "divfit/distributions/kernel_density.hpp"
#include "divfit/distributions/poisson.hpp"
#include "divfit/distributions/student_t.hpp"
#include "divfit/distributions/uniform.hpp"
#include "tests/support/distributions.hpp"
#include "tests/support/expect.hpp"

namespace divfit {
namespace {
using namespace testing_data;

TEST(Conformance, EveryDistributionKeepsTheContract) {
  const std::vector<AnyDistribution> distributions = {
      five_cards(),
      Table::from_logits({0, 1, -infinity, -2}).on({7, -1.5, 3, 0.25}),
      Binomial(4, 0.5),
      Binomial(100000, 0.01),
      Binomial(3, 1),
      Poisson(0.3),
      Poisson(2500),
      DiscreteUniform(-3, 6),
      Gaussian(1e6, 1e-2),
      Gaussian::diagonal(Vector{{1, 2, 3}}, Vector{{1e-3, 1, 1e3}}),
      correlated_pair(0.999),
      correlated_triple(),
      Gaussian::low_rank(Vector{{1, 2, 3}}, Vector{{1, 0.5, 2}}, Matrix{{1, 0}, {2, 1}, {-1, 3}}),
      Uniform(-1, 4),
      Uniform::box(Vector{{0, 1}}, Vector{{2, 5}}),
      Uniform::box(Vector{{0, 1, -1}}, Vector{{2, 5, 0}}),
      Beta(2, 5),
      Beta(0.3, 0.6),
      Gamma(0.2, 3),
      Gamma(5000, 1e-3),
      StudentT(1),
      StudentT(9, 2, 3),
      two_modes(),
      Mixture({0.5, 0.5}, {two_modes(), Uniform(0, 1)}),
      Mixture({0.2, 0.3, 0.5}, {Binomial(10, 0.2), Poisson(20), five_cards()}),
      Mixture({0.3, 0.7}, {correlated_pair(), correlated_pair(-0.5)}),
      Mixture({0.3, 0.7}, {correlated_triple(), correlated_triple(4)}),
      Samples::of({4, 0, 2, 9}, {1, 3, 0, 2}),
      Samples(correlated_pair().draws(50)),
      KernelDensity(Samples(two_modes().draws(300))),
      KernelDensity(Samples(correlated_triple().draws(40))),
  };
  for (const AnyDistribution& distribution : distributions) {
    EXPECT_THAT(check_distribution(distribution), ::testing::IsEmpty());
  }
}

class WrongVariance final : public Univariate {
 public:
  std::string name() const override { return "exponential"; }
  std::string describe() const override { return name(); }
  Kind kind() const override { return Kind::continuous; }
  Interval support() const override { return {0, infinity}; }
  double expectation() const override { return 1; }
  double variance() const override { return 2; }
  double log_density_within(double x) const override { return -x; }
  double cdf_within(double x) const override { return -std::expm1(-x); }
};

TEST(Conformance, FindsAFaultInAUsersDistribution) {
  EXPECT_THAT(check_distribution(WrongVariance{}),
              ::testing::AllOf(::testing::Not(::testing::IsEmpty()),
                               ::testing::Each(::testing::HasSubstr("covariance[0, 0]"))));
}

}  // namespace
}  // namespace divfit
