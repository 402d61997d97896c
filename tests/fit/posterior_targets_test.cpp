// Families and divergences beyond Gaussians under reverse KL, with an unnormalised density as
// target.
#include "divfit/posterior/fit.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/families.hpp"

namespace divfit {
namespace {
using namespace testing_data;

// A distribution with its constant thrown away. One bounded coordinate is mapped to the whole line.
class Unnormalised final : public Model {
 public:
  explicit Unnormalised(AnyDistribution distribution)
      : distribution_(std::move(distribution)), box_(distribution_->bounds()) {}

  Index dimension() const override { return distribution_->dimension(); }
  bool thread_safe() const override { return true; }
  bool automatic_gradient() const override { return true; }
  std::vector<std::string> names() const override {
    return std::vector<std::string>(dimension(), "x");
  }

  Vector constrain(const VectorView& point) const override {
    if (box_.lower[0] == -infinity) return point;
    return Vector::Constant(
        1, box_.upper[0] == 1 ? 1 / (1 + std::exp(-point[0])) : std::exp(point[0]));
  }

  Unconstrained unconstrain(const VectorView& values) const override {
    if (box_.lower[0] == -infinity) return {values, 0};
    const double rest = box_.upper[0] == 1 ? std::log1p(-values[0]) : 0;
    return {Vector::Constant(1, std::log(values[0]) - rest), std::log(values[0]) + rest};
  }

  double log_density(const VectorView& point, VectorOut gradient) const override {
    for (Index j = 0; j < gradient.size(); ++j) {
      const Vector nudge = 1e-5 * Vector::Unit(dimension(), j);
      gradient[j] = (value(point + nudge) - value(point - nudge)) / 2e-5;
    }
    return value(point);
  }

 private:
  double value(const Vector& point) const {
    const Vector x = constrain(point);
    return 17 + distribution_->log_densities(x.transpose())[0] + unconstrain(x).log_jacobian;
  }

  AnyDistribution distribution_;
  Bounds box_;
};

class PosteriorTarget : public ::testing::TestWithParam<FamilyCase> {};
INSTANTIATE_TEST_SUITE_P(All, PosteriorTarget, ::testing::ValuesIn(family_cases()),
                         ::testing::PrintToStringParamName());

TEST_P(PosteriorTarget, IsRecoveredOrRefused) {
  const auto& [label, family, member] = GetParam();
  const bool is_discrete = family->kind() == Kind::discrete;
  if (!is_discrete && !family->knots(member).empty())
    GTEST_SKIP() << "a posterior's edges are its parameters' bounds";
  const Posterior posterior(
      std::make_shared<Unnormalised>(is_discrete ? AnyDistribution(Gaussian(0, 1)) : member));
  for (const AnyDivergence& divergence : fitted_divergences()) {
    if (is_discrete) {
      EXPECT_REJECTED(fit(posterior, family, divergence), "use a continuous family");
      continue;
    }
    const PosteriorFit result = fit(posterior, family, divergence);
    EXPECT_EQ(result.status, Status::converged) << divergence->name() << ": " << result.reason;
    EXPECT_LT(hellinger(member, result.distribution).value, 0.05) << divergence->name();
    EXPECT_NEAR(result.log_evidence.value, 17, 0.05) << divergence->name();
    EXPECT_GT(result.effective_sample_size, 100) << divergence->name();
  }
}

TEST(PosteriorTargets, AFlatOneIsRecoveredByAUniform) {
  const Posterior posterior(std::make_shared<Unnormalised>(Uniform(0, 1)));
  for (const AnyDivergence& divergence : fitted_divergences()) {
    EXPECT_LT(
        hellinger(Uniform(0, 1), fit(posterior, UniformFamily{}, divergence).distribution).value,
        0.05)
        << divergence->name();
  }
}

TEST(PosteriorTargets, ABoxFindsTheBoundsOfSeveralParameters) {
  const Posterior flat{{bounded("a", -1, 2), bounded("b", 3, 5)},
                       [](const auto& z) { return z.constant(0); }};
  for (const AnyDivergence& divergence :
       std::vector<AnyDivergence>{ForwardKl{}, ReverseKl{}, JensenShannon{}}) {
    const PosteriorFit result = fit(flat, UniformFamily{}, divergence);
    EXPECT_EQ(result.status, Status::converged) << divergence->name() << ": " << result.reason;
    EXPECT_TRUE(result.distribution->bounds().lower.isApprox(Vector{{-1, 3}}, 1e-9))
        << result.distribution;
    EXPECT_TRUE(result.distribution->bounds().upper.isApprox(Vector{{2, 5}}, 1e-9))
        << result.distribution;
  }
}

TEST(PosteriorTargets, ABoundThatMovesWithAnotherParameterCutsNothingOff) {
  // The larger of two standard normals has mean 1/√π, and the smaller the opposite.
  const Posterior pair{{ordered("x", 2)},
                       [](const auto& z) { return normal_log_density(z.vector("x"), 0.0, 1.0); }};
  const PosteriorFit result = fit(pair, UniformFamily{}, Wasserstein{2});
  EXPECT_NEAR(result.distribution->mean()[0], -std::numbers::inv_sqrtpi, 0.03);
  EXPECT_NEAR(result.distribution->mean()[1], std::numbers::inv_sqrtpi, 0.03);
}

TEST(PosteriorTargets, ForwardKlCoversBothModes) {
  const PosteriorFit result =
      fit(Posterior(std::make_shared<Unnormalised>(two_modes())), GaussianFamily{}, ForwardKl{});
  EXPECT_NEAR(result.distribution->mean()[0], -0.6, 1e-4);
  EXPECT_NEAR(result.divergence.value, 0.592548, 1e-5);
}

TEST(PosteriorTargets, ABoundedFamilyIsOnTheUsersScale) {
  const PosteriorFit result =
      fit(Posterior(std::make_shared<Unnormalised>(Beta(9, 5))), BetaFamily{});
  EXPECT_NEAR(result.distribution.as<Beta>().alpha(), 9, 1e-4);
  EXPECT_NEAR(result.gap.value, 0, 1e-3);
  EXPECT_NEAR(result.approximate_draws(4000).mean(), 9.0 / 14, 0.01);
}

}  // namespace
}  // namespace divfit
