// The spellings of distributions, families and divergences.
#include "cli/input/catalogue.hpp"
#include "tests/support/expect.hpp"

namespace divfit::cli {
namespace {

TEST(Expression, ForgivesSpacesCaseAndOtherFormsOfNumbers) {
  for (const char* text :
       {" Gaussian ( -0.001 , 2 ) ", "gaussian(-1e-3,+2.)", "NORMAL(−1E-3, 4/2)",
        "gaussian(sd=2,mean=-.001)", "gaussian(sd = 2, -0.001)", "(gaussian([-0.001],[2]))"}) {
    EXPECT_EQ(parse_distribution(text)->describe(), "gaussian(-0.001, 2)") << text;
  }
  EXPECT_EQ(parse_distribution("Discrete_Uniform(-2.0, 1e1)")->describe(),
            "discrete-uniform(-2, 10)");
  EXPECT_EQ(parse_distribution("logits(0, -Inf, -infinity)")->log_density(0), 0);
  EXPECT_DOUBLE_EQ(parse_distribution("counts(1,3,values=[-1,3])")->mean()[0], 2);
}

TEST(Expression, ReadsMixturesWithExponentsAndNesting) {
  const auto mixture =
      parse_distribution("2.5e-1*gaussian(4e+0,1) + (1/3*uniform(0,6)+2/3*gamma(3,2))*0.75");
  EXPECT_DOUBLE_EQ(mixture->mean()[0], 2.5);
}

TEST(Expression, ReadsEachFamilyAndDivergenceAsItNamesItself) {
  for (const char* name :
       {"gaussian", "gaussian(covariance=isotropic)", "gaussian(covariance=low-rank,rank=2)",
        "gaussian(covariance=diagonal,mean=[0,free],sd=2)", "uniform(lower=-1)", "binomial(n=4)",
        "binomial(p=0.25)", "discrete-uniform(upper=9)", "poisson(rate=2)", "beta(alpha=2)",
        "gamma(shape=1)", "student-t(degrees=3,location=0)",
        "categorical(probabilities=[0.5,free,free])", "mixture(gaussian)",
        "mixture(gaussian(sd=1),k=3)", "mixture(gaussian,uniform,weights=[0.9,free])"}) {
    EXPECT_EQ(parse_family(name)->name(), name);
  }
  for (const Divergence& divergence : usual_divergences()) {
    EXPECT_EQ(parse_divergence(divergence.name())->name(), divergence.name());
  }
  EXPECT_EQ(parse_divergence("Renyi(inf)")->name(), "renyi(order=inf)");
  EXPECT_EQ(parse_family("Mixture( Gaussian, K = 3 )")->name(), "mixture(gaussian,k=3)");
}

TEST(Expression, NamesWhatIsWrong) {
  EXPECT_REJECTED(parse_distribution(""), "expected a number or a name");
  EXPECT_REJECTED(parse_distribution("gaussian(0,1"), "expected ',' or ')'");
  EXPECT_REJECTED(parse_distribution("gaussian(0)"), "needs its sd");
  EXPECT_REJECTED(parse_distribution("gaussian(0,1))"), "expected the end");
  EXPECT_REJECTED(parse_distribution("gaussian(nan,1)"), "expected a number");
  EXPECT_REJECTED(parse_distribution("gaussian(1+2,1)"), "expected a number");
  EXPECT_REJECTED(parse_distribution("gaussian(2*3,1)"), "expected a number");
  EXPECT_REJECTED(parse_distribution("logits(0,-1e999)"), "too large");
  EXPECT_REJECTED(parse_distribution("binomial(4.5,0.5)"), "whole number, not 4.5");
  EXPECT_REJECTED(parse_distribution("poisson(1,2)"), "too many arguments");
  EXPECT_REJECTED(parse_distribution("poisson(1)+poisson(2)"), "needs a weight");
  EXPECT_REJECTED(parse_family("gaussian(covarance=full)"), "Did you mean 'covariance'?");
  EXPECT_REJECTED(parse_family("binomial(n=4,n=5)"), "given twice");
  EXPECT_REJECTED(parse_family("mixture(gaussian,uniform,k=3)"), "2 families are listed");
  EXPECT_REJECTED(parse_divergence("js(2)"), "takes no arguments");
}

}  // namespace
}  // namespace divfit::cli
