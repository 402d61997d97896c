// Log densities against Boost's, and their sums against loops and finite differences.
#include "divfit/targets/densities.hpp"

#include <boost/math/distributions/beta.hpp>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/cauchy.hpp>
#include <boost/math/distributions/exponential.hpp>
#include <boost/math/distributions/gamma.hpp>
#include <boost/math/distributions/inverse_gamma.hpp>
#include <boost/math/distributions/laplace.hpp>
#include <boost/math/distributions/lognormal.hpp>
#include <boost/math/distributions/negative_binomial.hpp>
#include <boost/math/distributions/poisson.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <functional>

#include "divfit/core/random.hpp"
#include "lib/core/boost_policy.hpp"
#include "tests/support/expect.hpp"
#include "tests/targets/differences.hpp"

namespace divfit {
namespace {

namespace bm = boost::math;

template <template <class, class> class Reference, class... Arguments>
double boost_log_pdf(double x, Arguments... arguments) {
  return std::log(pdf(Reference<double, BoostPolicy>(arguments...), x));
}

struct SumCase {
  const char* name;
  autodiff::Sum sum;
  // Leading arguments that are counts, and then the number of real ones, each valid on (0, 1).
  std::vector<double> counts;
  int reals;
  double (*expected)(const double* x);
};

const SumCase sum_cases[] = {
    {"normal",
     sums::normal,
     {},
     3,
     [](const double* x) { return boost_log_pdf<bm::normal_distribution>(x[0], x[1], x[2]); }},
    {"student_t",
     sums::student_t,
     {},
     4,
     [](const double* x) {
       return boost_log_pdf<bm::students_t_distribution>((x[0] - x[2]) / x[3], x[1]) -
              std::log(x[3]);
     }},
    {"cauchy",
     sums::cauchy,
     {},
     3,
     [](const double* x) { return boost_log_pdf<bm::cauchy_distribution>(x[0], x[1], x[2]); }},
    {"laplace",
     sums::laplace,
     {},
     3,
     [](const double* x) { return boost_log_pdf<bm::laplace_distribution>(x[0], x[1], x[2]); }},
    {"lognormal",
     sums::lognormal,
     {},
     3,
     [](const double* x) { return boost_log_pdf<bm::lognormal_distribution>(x[0], x[1], x[2]); }},
    {"exponential",
     sums::exponential,
     {},
     2,
     [](const double* x) { return boost_log_pdf<bm::exponential_distribution>(x[0], x[1]); }},
    {"gamma",
     sums::gamma,
     {},
     3,
     [](const double* x) { return boost_log_pdf<bm::gamma_distribution>(x[0], x[1], 1 / x[2]); }},
    {"inverse_gamma",
     sums::inverse_gamma,
     {},
     3,
     [](const double* x) {
       return boost_log_pdf<bm::inverse_gamma_distribution>(x[0], x[1], x[2]);
     }},
    {"beta",
     sums::beta,
     {},
     3,
     [](const double* x) { return boost_log_pdf<bm::beta_distribution>(x[0], x[1], x[2]); }},
    {"success",
     sums::bernoulli_logit,
     {1},
     1,
     [](const double* x) { return -std::log(1 + std::exp(-x[1])); }},
    {"failure",
     sums::bernoulli_logit,
     {0},
     1,
     [](const double* x) { return -std::log(1 + std::exp(x[1])); }},
    {"binomial",
     sums::binomial,
     {3, 7},
     1,
     [](const double* x) { return boost_log_pdf<bm::binomial_distribution>(x[0], x[1], x[2]); }},
    {"binomial_logit",
     sums::binomial_logit,
     {3, 7},
     1,
     [](const double* x) {
       return boost_log_pdf<bm::binomial_distribution>(x[0], x[1], 1 / (1 + std::exp(-x[2])));
     }},
    {"poisson",
     sums::poisson,
     {4},
     1,
     [](const double* x) { return boost_log_pdf<bm::poisson_distribution>(x[0], x[1]); }},
    {"poisson_log_rate",
     sums::poisson_log_rate,
     {4},
     1,
     [](const double* x) { return boost_log_pdf<bm::poisson_distribution>(x[0], std::exp(x[1])); }},
    {"negative_binomial", sums::negative_binomial, {4}, 2, [](const double* x) {
       return boost_log_pdf<bm::negative_binomial_distribution>(x[0], x[2], x[2] / (x[1] + x[2]));
     }}};

// Bit k of `scalars` makes argument k a scalar.
void expect_sum_matches(const SumCase& test, unsigned scalars, Random& random) {
  constexpr Index terms = 11;
  const int data = static_cast<int>(test.counts.size());
  const int arity = data + test.reals;
  Matrix values = 0.1 + 0.8 * random.uniforms(terms, arity).array();
  for (int k = 0; k < data; ++k) values.col(k).setConstant(test.counts[k]);
  Matrix partials = Matrix::Constant(terms, arity, 99);
  const auto is_scalar = [&](int k) { return (scalars >> k & 1) != 0; };
  const auto sum = [&](const Matrix& at, bool wanted) {
    std::vector<autodiff::Operand> operands;
    operands.reserve(arity);
    for (int k = 0; k < arity; ++k) {
      operands.push_back({&at(0, k), wanted && k >= data ? &partials(0, k) : nullptr,
                          is_scalar(k) ? 1 : terms, is_scalar(k)});
    }
    return test.sum(operands);
  };
  double expected = 0;
  for (Index i = 0; i < terms; ++i) {
    double term[4];
    for (int k = 0; k < arity; ++k) term[k] = values(is_scalar(k) ? 0 : i, k);
    expected += test.expected(term);
  }
  EXPECT_NEAR(sum(values, false), expected, 1e-11);
  EXPECT_NEAR(sum(values, true), expected, 1e-11);
  for (int k = data; k < arity; ++k) {
    const Vector slopes = test::central_differences(
        [&](const Vector& column) {
          Matrix moved = values;
          moved.col(k) = column;
          return sum(moved, false);
        },
        values.col(k));
    const Index size = is_scalar(k) ? 1 : terms;
    EXPECT_LT(test::largest_miss(partials.col(k).head(size), slopes.head(size)), 1e-6) << k;
  }
}

TEST(SummedDensities, MatchBoostWithEveryMixOfScalarsAndVectors) {
  Random random(3);
  for (const SumCase& test : sum_cases) {
    for (unsigned scalars = 0; scalars + 1 < 1U << (test.counts.size() + test.reals); ++scalars) {
      SCOPED_TRACE(testing::Message() << test.name << ", scalars " << scalars);
      expect_sum_matches(test, scalars, random);
    }
  }
}

TEST(SummedDensities, BernoulliLogitHoldsOverManyAndExtremeTerms) {
  constexpr Index count = 5001;
  EXPECT_NEAR(bernoulli_logit_log_mass(std::vector<int>(count, 1), Vector::Zero(count)),
              -count * std::log(2.0), 1e-9);
  EXPECT_DOUBLE_EQ(bernoulli_logit_log_mass(Vector{{1, 0, 1}}, Vector{{1e4, 800, -1e5}}), -100'800);
  EXPECT_TRUE(std::isnan(bernoulli_logit_log_mass(Vector{{1, 2}}, Vector{{0, 0}})));
  EXPECT_TRUE(std::isnan(bernoulli_logit_log_mass(Vector{{1, 0}}, Vector{{0, std::nan("")}})));
}

TEST(SummedDensities, NormalHoldsOverExtremeAndInvalidScales) {
  EXPECT_NEAR(normal_log_density(0, 0, Vector::Constant(50, 1e-90)),
              50 * (90 * std::log(10.0) - 0.5 * log_two_pi), 1e-9);
  EXPECT_TRUE(std::isnan(normal_log_density(0, 0, Vector{{-1, -1}})));
}

TEST(SummedDensities, DirichletAndMultivariateNormalMatchClosedForms) {
  EXPECT_NEAR(dirichlet_log_density(Vector{{0.2, 0.3, 0.5}}, Vector{{1, 2, 3}}),
              std::log(60 * 0.3 * 0.25), 1e-13);
  EXPECT_NEAR(multivariate_normal_log_density(Vector{{1, 2}}, 0, Matrix{{2, 1}, {1, 2}}),
              -log_two_pi - 0.5 * std::log(3.0) - 1, 1e-13);
}

TEST(SummedDensities, RejectSizesThatDisagree) {
  EXPECT_REJECTED(normal_log_density(Vector::Zero(3), Vector::Zero(2), 1), "2 has 2 entries");
  EXPECT_REJECTED(normal_log_density(0, linear(Matrix::Zero(3, 2), Vector::Zero(3)), 1),
                  "linear: coefficients");
}

TEST(ScalarDensities, TakeIntegersAsReals) {
  EXPECT_DOUBLE_EQ(normal_log_density(1, 0, 2), normal_log_density(1.0, 0.0, 2.0));
  EXPECT_DOUBLE_EQ(student_t_log_density(1, 3, 0, 2), student_t_log_density(1.0, 3.0, 0.0, 2.0));
  EXPECT_DOUBLE_EQ(negative_binomial_log_mass(2, 1, 3), negative_binomial_log_mass(2.0, 1.0, 3.0));
}

}  // namespace
}  // namespace divfit
