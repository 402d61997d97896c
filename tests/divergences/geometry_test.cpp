// MMD, the Fréchet and Mahalanobis distances, and the linear algebra under them.
#include "lib/divergences/embedding.hpp"
#include "tests/divergences/support.hpp"

namespace divfit {
namespace {

Mmd own_rbf(double gamma) {
  return Mmd([gamma](const VectorView& x, const VectorView& y) {
    return std::exp(-gamma * (x - y).squaredNorm());
  });
}

TEST(Mmd, MatchesTheDefinitionOnWeightedSamples) {
  Random random(12);
  for (const Index dimension : {1, 3, 70}) {
    const Samples x(random.normals(301, dimension).array() + 1e4, random.uniforms(301, 1).col(0));
    const Samples y(1.5 * random.normals(77, dimension).array() + 1e4);
    const double gamma = 0.8 / dimension;
    const auto mean_kernel = [&](const Samples& a, const Samples& b, bool distinct) {
      double sum = 0;
      double total = 0;
      for (Index i = 0; i < a.size(); ++i) {
        for (Index j = 0; j < b.size(); ++j) {
          const double weight = distinct && i == j ? 0 : a.weights()[i] * b.weights()[j];
          sum += weight * std::exp(-gamma * (a.points().row(i) - b.points().row(j)).squaredNorm());
          total += weight;
        }
      }
      return sum / total;
    };
    const auto squared = [&](bool distinct) {
      return mean_kernel(x, x, distinct) + mean_kernel(y, y, distinct) -
             2 * mean_kernel(x, y, false);
    };
    const double biased = std::sqrt(squared(false));
    const double unbiased = squared(true);
    on_each_instruction_set([&] {
      for (const Mmd& kernel : {Mmd(gamma), own_rbf(gamma)}) {
        EXPECT_CLOSE(measure(x, y, kernel).value, biased, 1e-10);
        EXPECT_CLOSE(unbiased_squared_mmd(x, y, kernel).value, unbiased, 1e-10);
      }
    });
  }
}

TEST(Mmd, ClosedFormsMatchTheGeneralPath) {
  const Mixture line({0.3, 0.7}, {Gaussian{-1, 0.5}, Gaussian{2, 1}});
  for (const AnyDistribution& other :
       std::vector<AnyDistribution>{Gaussian{0, 2}, Binomial{4, 0.5}, Uniform{0, 3}}) {
    EXPECT_CLOSE(measure(line, other, Mmd{0.5}).value, measure(line, other, own_rbf(0.5)).value,
                 1e-9);
  }
  Random random(13);
  const Gaussian p = random_gaussian(3, random);
  const Mixture q({0.5, 0.5}, {random_gaussian(3, random),
                               Gaussian::diagonal(Vector::Ones(3), Vector::Ones(3))});
  const Estimate general = measure(p, q, own_rbf(0.3));
  EXPECT_NEAR(general.value, measure(p, q, Mmd{0.3}).value, 5 * general.error);
  EXPECT_LT(general.error, 0.05 * general.value);
}

TEST(Mmd, AShareOfThePairsIsRightWithinItsError) {
  Random random(14);
  const Samples x(random.normals(3001, 3), random.uniforms(3001, 1).col(0));
  const Mmd kernel{0.2};
  for (const AnyDistribution& q : std::vector<AnyDistribution>{
           Samples(1.3 * random.normals(2503, 3)),
           Gaussian::diagonal(Vector::Zero(3), Vector::Constant(3, 1.3))}) {
    const double exact = measure(x, q, kernel).value;
    Vector misses(20);
    for (Index seed = 0; seed < misses.size(); ++seed) {
      const Estimate estimate = mmd_within(x, q, kernel, {4e6, static_cast<std::uint64_t>(seed)});
      EXPECT_EQ(estimate.method, "a random share of the pairs");
      EXPECT_LT(estimate.error, 0.05 * exact);
      misses[seed] = (estimate.value - exact) / estimate.error;
    }
    // Each is about a t with seven degrees of freedom.
    EXPECT_NEAR(misses.mean(), 0, 1);
    EXPECT_NEAR(misses.norm() / std::sqrt(misses.size()), 1.2, 0.7);
  }
}

TEST(Mmd, TheMedianRuleIgnoresUnits) {
  EXPECT_CLOSE(*Mmd{}.resolved(Samples::of({0, 1}), Samples::of({5})).gamma(), 1.0 / 32, 1e-15);
  EXPECT_CLOSE(mmd(Gaussian{0, 1e-9}, Gaussian{1e-9, 2e-9}).value,
               mmd(Gaussian{0, 1}, Gaussian{1, 2}).value, 1e-12);
  EXPECT_CLOSE(measure(Samples::of({0}), Samples::of({1e-10}), Mmd{0.5}).value, 1e-10, 1e-12);
}

double frechet_by_eigenvalues(const Matrix& a, const Matrix& b) {
  const Spectrum spectrum = symmetric_spectrum(a);
  const Matrix root = spectrum.vectors * spectrum.values.cwiseMax(0).cwiseSqrt().asDiagonal();
  const Vector values = symmetric_spectrum(multiply_at_b(root, multiply(b, root))).values;
  const double shared =
      (values.array() > 1e-13 * values.maxCoeff()).select(values, 0).cwiseSqrt().sum();
  return std::sqrt(a.trace() + b.trace() - 2 * shared);
}

TEST(Frechet, MatchesEigenvaluesAtAnyRank) {
  Random random(14);
  for (const auto& [dimension, first, second] : std::vector<std::array<Index, 3>>{
           {3, 9, 9}, {10, 4, 7}, {33, 99, 99}, {150, 70, 400}, {301, 600, 600}}) {
    const Matrix a = random_covariance(dimension, first, random);
    const Matrix b = 1.5 * random_covariance(dimension, second, random);
    const Vector zero = Vector::Zero(dimension);
    EXPECT_CLOSE(frechet(zero, a, zero, b).value, frechet_by_eigenvalues(a, b), 1e-10) << dimension;
    EXPECT_CLOSE(frechet(zero, 1e-200 * a, zero, 1e-200 * b).value,
                 1e-100 * frechet_by_eigenvalues(a, b), 1e-10);
  }
}

TEST(Frechet, TakesFewSamplesCloseCovariancesAndRoundedOnes) {
  Random random(15);
  const Samples x(random.normals(20, 50));
  const Samples y(random.normals(30, 50), random.uniforms(30, 1).col(0));
  const Matrix x_covariance = x.covariance() * 20 / 19;
  const Matrix y_covariance = y.covariance() / (1 - y.weights().squaredNorm());
  const double expected =
      std::hypot((x.mean() - y.mean()).norm(), frechet_by_eigenvalues(x_covariance, y_covariance));
  EXPECT_CLOSE(frechet(x, y).value, expected, 1e-10);
  const Matrix rounded = x_covariance.cast<float>().cast<double>();
  EXPECT_CLOSE(frechet(x.mean(), rounded, y.mean(), y_covariance).value, expected, 1e-3);
  const Matrix a = random_covariance(40, 80, random);
  EXPECT_CLOSE(frechet(Vector::Zero(40), a, Vector::Zero(40), (1 + 2e-8) * a).value,
               1e-8 * std::sqrt(a.trace()), 1e-6);
  const Matrix identity = Matrix::Identity(40, 40);
  const Matrix flat = multiply_a_bt(identity.leftCols(31), identity.leftCols(31));
  EXPECT_CLOSE(frechet(Vector::Zero(40), flat, Vector::Zero(40), identity).value, 3, 1e-11);
  EXPECT_REJECTED(
      frechet(Vector::Zero(2), Matrix{{1, 2}, {2, 1}}, Vector::Zero(2), Matrix::Ones(2, 2)),
      "semi-definite");
  EXPECT_REJECTED(frechet(StudentT{2}, Gaussian{0, 1}), "finite mean and variance");
}

TEST(Mahalanobis, HasThreeForms) {
  const Matrix covariance{{2, 1}, {1, 2}};
  const Vector point = Vector::LinSpaced(2, 1, -1);
  const Gaussian centred = Gaussian::full(Vector::Zero(2), covariance);
  EXPECT_CLOSE(mahalanobis(point, Vector::Zero(2), covariance).value, std::sqrt(2), 1e-14);
  EXPECT_CLOSE(mahalanobis(point, centred).value, std::sqrt(2), 1e-14);
  EXPECT_CLOSE(mahalanobis(point, disguised(centred)).value, std::sqrt(2), 1e-14);
  EXPECT_CLOSE(mahalanobis(Gaussian::full(point, 3 * covariance), centred).value, 1, 1e-14);
}

TEST(LinearAlgebra, ProductsMatchPlainLoopsAtEveryShape) {
  Random random(16);
  for (const auto& [rows, columns, depth] : std::vector<std::array<Index, 3>>{{1, 1, 1},
                                                                              {9, 7, 5},
                                                                              {33, 13, 300},
                                                                              {3, 5, 70'001},
                                                                              {1, 400, 20},
                                                                              {530, 391, 17},
                                                                              {700, 1, 90},
                                                                              {0, 3, 4},
                                                                              {40, 30, 0}}) {
    const Matrix a = random.normals(rows, depth);
    const Matrix b = random.normals(depth, columns);
    const Matrix expected = a.lazyProduct(b);
    on_each_instruction_set([&] {
      for (const Matrix& product :
           {multiply(a, b), multiply_at_b(a.transpose(), b), multiply_a_bt(a, b.transpose())}) {
        EXPECT_LE((product - expected).norm(), 1e-12 * expected.norm());
      }
    });
  }
}

TEST(LinearAlgebra, FactorsAndSolvesInvertTheirProducts) {
  Random random(17);
  for (const Index size : {1, 5, 49, 333}) {
    const Matrix matrix = random_covariance(size, 3 * size, random);
    const Matrix lower = cholesky(matrix).value();
    EXPECT_TRUE(lower.isLowerTriangular(0));
    EXPECT_TRUE(multiply_a_bt(lower, lower).isApprox(matrix, 1e-13));
    EXPECT_TRUE(multiply(lower, invert_lower(lower)).isIdentity(1e-12));
    EXPECT_FALSE(cholesky(-matrix));
    EXPECT_EQ(semidefinite_factor(random_covariance(size, size / 2 + 1, random)).value().cols(),
              size / 2 + 1);
  }
}

}  // namespace
}  // namespace divfit
