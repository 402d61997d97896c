// One generic function, differentiated forwards and in reverse, against finite differences.
#include "divfit/core/random.hpp"
#include "divfit/targets/posterior.hpp"
#include "tests/support/expect.hpp"
#include "tests/targets/differences.hpp"

namespace divfit {
namespace {

template <class Function>
void expect_gradients_agree(const Parameters& parameters, const Function& function) {
  const Vector point = 0.5 * Random(4).normals(parameters.dimension(), 1);
  for (const auto mode : {Differentiation::forward, Differentiation::reverse}) {
    const Posterior posterior{parameters, function, {.differentiation = mode}};
    const Vector expected =
        test::central_differences([&](const Vector& u) { return posterior.log_density(u); }, point);
    Vector gradient(point.size());
    const double value = posterior.model().log_density(point, gradient);
    EXPECT_NEAR(value, posterior.log_density(point), 1e-12 * (1 + std::abs(value)));
    EXPECT_LT(test::largest_miss(gradient, expected), 1e-6);
  }
}

TEST(Differentiation, CoversTheElementaryFunctions) {
  expect_gradients_agree({bounded("x", 0, 1), positive("y")}, [](const auto& z) {
    const auto x = z.scalar("x");
    const auto y = z.scalar("y");
    auto total = exp(x) + expm1(y) + exp2(x) + log(x) + log1p(y) + log2(y) + log10(x) + sqrt(y);
    total += cbrt(x) + pow(x, 3) + pow(2.0, y) + pow(x, y) + hypot(x, y) + atan2(x, y) + abs(x - y);
    total -= sin(x) + cos(y) + tan(x) + asin(x) + 2 * acos(x) + atan(y) + sinh(x) + cosh(y);
    total *= tanh(y) + erf(x) + erfc(y) + log_gamma(y) + fmax(x, y) + 3 * fmin(x, y);
    total /= 1 + x * x / y + 2 / y - x / 3;
    return total + logistic(x - y) + softplus(y - x) + log_sum_exp(x, y) + log_sum_exp(2, x);
  });
}

TEST(Differentiation, CoversEigenExpressions) {
  const Matrix data = Random(5).normals(4, 3);
  expect_gradients_agree({reals("b", 3), real_matrix("M", 3, 3)}, [&](const auto& z) {
    const auto b = z.vector("b");
    const auto m = z.matrix("M");
    return (data * b).sum() + b.dot(m * b) + (m * m).trace() + b.array().exp().sum() +
           (2 * b + data.row(0).transpose()).squaredNorm() + b.maxCoeff() + m.col(1).norm() +
           normal_log_density(m.row(2), b, 2) + normal_log_density(m, 0, 1) + log_sum_exp(b);
  });
}

TEST(Differentiation, CoversEveryKindOfArgumentOfASum) {
  Random random(6);
  const Eigen::MatrixXd predictors = random.normals(13, 6);
  const Vector y = random.normals(13, 1);
  const std::vector<int> group{0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0};
  expect_gradients_agree(
      {reals("b", 6), reals("a", 3), positives("s", 3), simplex("w", 3)}, [&](const auto& z) {
        const auto b = z.vector("b");
        const auto a = z.vector("a");
        const auto s = z.vector("s");
        auto covariance = (a * a.transpose()).eval();
        covariance.diagonal() += s;
        return normal_log_density(y, linear(predictors, b, a(group)), s[0]) +
               student_t_log_density(y, s[1], linear(y, b[0], a[0]), s(group)) +
               poisson_log_rate_log_mass(group, linear(predictors.leftCols(3), a)) +
               dirichlet_log_density(z.vector("w"), s) + dirichlet_log_density(z.vector("w"), 2) +
               multivariate_normal_log_density(b.head(3), b.tail(3), covariance) +
               gamma_log_density(s[2], 2, s[0]) + negative_binomial_log_mass(3, s[0], s[1]);
      });
}

TEST(Differentiation, IgnoresAnUnusedInfiniteDerivative) {
  expect_gradients_agree({reals("x", 2)}, [](const auto& z) {
    const auto x = z.vector("x");
    const auto unused = sqrt(0 * x[0]) + x[1];
    return unused > 1e9 ? unused : x[0] * x[1];
  });
}

TEST(Differentiation, RecordingsNestAndSurviveAnException) {
  const ModelOptions reverse{.differentiation = Differentiation::reverse};
  const Posterior inner{{reals("x", 2)},
                        [](const auto& z) {
                          const auto product = z.all().prod();
                          if (product < 0) throw std::domain_error("negative");
                          return product;
                        },
                        reverse};
  const Posterior outer{{reals("y", 2)},
                        [&](const auto& z) {
                          const auto product = z.all().prod();
                          EXPECT_THROW(inner.gradient(Vector{{-1, 1}}), std::domain_error);
                          return product * inner.gradient(Vector{{1, 5}})[0] + z.all().sum();
                        },
                        reverse};
  EXPECT_EQ(outer.gradient(Vector{{2, 3}}), (Vector{{16, 11}}));
}

}  // namespace
}  // namespace divfit
