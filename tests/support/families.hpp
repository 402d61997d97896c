// One member of every built-in family, for the suites that go through them all.
#pragma once

#include "divfit/distributions/beta.hpp"
#include "divfit/distributions/binomial.hpp"
#include "divfit/distributions/discrete_uniform.hpp"
#include "divfit/distributions/gamma.hpp"
#include "divfit/distributions/poisson.hpp"
#include "divfit/distributions/student_t.hpp"
#include "divfit/distributions/uniform.hpp"
#include "divfit/divergences/bhattacharyya.hpp"
#include "divfit/divergences/custom_f_divergence.hpp"
#include "divfit/divergences/hellinger.hpp"
#include "divfit/divergences/jeffreys.hpp"
#include "divfit/divergences/jensen_shannon.hpp"
#include "divfit/divergences/kl.hpp"
#include "divfit/divergences/mmd.hpp"
#include "divfit/divergences/renyi.hpp"
#include "divfit/divergences/wasserstein.hpp"
#include "divfit/families/beta_family.hpp"
#include "divfit/families/binomial_family.hpp"
#include "divfit/families/categorical_family.hpp"
#include "divfit/families/discrete_uniform_family.hpp"
#include "divfit/families/gamma_family.hpp"
#include "divfit/families/gaussian_family.hpp"
#include "divfit/families/mixture_family.hpp"
#include "divfit/families/poisson_family.hpp"
#include "divfit/families/student_t_family.hpp"
#include "divfit/families/uniform_family.hpp"
#include "tests/support/distributions.hpp"

namespace divfit::testing_data {

struct FamilyCase {
  std::string label;
  AnyFamily family;
  AnyDistribution member;
};

inline void PrintTo(const FamilyCase& value, std::ostream* out) { *out << value.label; }

inline std::vector<FamilyCase> family_cases() {
  const auto pair_of = [](AnyFamily family) { return MixtureFamily(std::move(family), {.k = 2}); };
  const Vector centre{{1, -2}};
  return {
      {"gaussian", GaussianFamily{}, Gaussian(2, 3)},
      {"isotropic", GaussianFamily{{.covariance = Covariance::isotropic}},
       Gaussian::diagonal(centre, Vector{{2, 2}})},
      {"diagonal", GaussianFamily{{.covariance = Covariance::diagonal}},
       Gaussian::diagonal(centre, Vector{{1, 2}})},
      {"full", GaussianFamily{}, correlated_triple()},
      {"low_rank", GaussianFamily{{.rank = 1}},
       Gaussian::low_rank(Vector{{1, 2, 3}}, Vector{{1, 0.7, 1.2}}, Vector{{1, 0.8, -1}})},
      {"binomial_of_n", BinomialFamily{{.n = 9}}, Binomial(9, 0.3)},
      {"binomial", BinomialFamily{}, Binomial(7, 0.6)},
      {"poisson", PoissonFamily{}, Poisson(3.5)},
      {"categorical", CategoricalFamily{}, Table::from_counts({5, 1, 3, 2})},
      {"discrete_uniform", DiscreteUniformFamily{}, DiscreteUniform(2, 8)},
      {"uniform", UniformFamily{}, Uniform(-1, 3)},
      {"box", UniformFamily{}, Uniform::box(centre, Vector{{2, 1}})},
      {"beta", BetaFamily{}, Beta(2, 5)},
      {"gamma", GammaFamily{}, Gamma(3, 2)},
      {"student_t", StudentTFamily{}, StudentT(6, 1, 2)},
      {"gaussians", pair_of(GaussianFamily{}), two_modes()},
      {"gaussians_2d", pair_of(GaussianFamily{}),
       Mixture({0.3, 0.7}, {correlated_pair(0.6),
                            Gaussian::from_cholesky(3 * centre, Matrix{{1, 0}, {-1, 2}})})},
      {"binomials", pair_of(BinomialFamily{{.n = 20}}),
       Mixture({0.4, 0.6}, {Binomial(20, 0.2), Binomial(20, 0.7)})},
      {"poissons", pair_of(PoissonFamily{}), Mixture({0.7, 0.3}, {Poisson(2), Poisson(11)})},
      {"gammas", pair_of(GammaFamily{}), Mixture({0.5, 0.5}, {Gamma(4, 4), Gamma(30, 5)})},
      {"uniforms", pair_of(UniformFamily{}), Mixture({0.3, 0.7}, {Uniform(0, 1), Uniform(3, 5)})},
      {"gaussian_and_t", MixtureFamily::of({GaussianFamily{}, StudentTFamily{{.degrees = 6}}}),
       Mixture({0.35, 0.65}, {Gaussian(-4, 1), StudentT(6, 3, 1)})},
  };
}

inline std::vector<AnyDivergence> fitted_divergences() {
  return {ForwardKl{},
          ReverseKl{},
          Jeffreys{},
          JensenShannon{},
          Hellinger{},
          Bhattacharyya{},
          Renyi{0.7},
          CustomFDivergence{"le-cam", [](auto t) { return (t - 1.0) * (t - 1.0) / (t + 1.0); }},
          Wasserstein{1},
          Wasserstein{2},
          Mmd{}};
}

}  // namespace divfit::testing_data
