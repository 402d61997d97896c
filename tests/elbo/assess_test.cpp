#include "divfit/assess/assess.hpp"

#include "divfit/distributions/beta.hpp"
#include "divfit/distributions/binomial.hpp"
#include "lib/elbo/smc.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/known_targets.hpp"
#include "tests/support/random_targets.hpp"

namespace divfit {
namespace {

Gaussian round_gaussian(Index dimension, double mean, double sd) {
  return Gaussian::diagonal(Vector::Constant(dimension, mean), Vector::Constant(dimension, sd));
}

Posterior standard_normal(Index dimension) {
  return known::posterior_of(
      dimension, known::independent_normals(Vector::Zero(dimension), Vector::Ones(dimension)));
}

TEST(Gap, IsExactForAFiniteTarget) {
  const auto result =
      assess(Table::from_counts(known::vector_of({1, 2, 3, 2, 1})), Binomial{4, 0.5});
  EXPECT_EQ(result.verdict, Verdict::exact);
  EXPECT_NEAR(result.log_evidence.value, std::log(9), 1e-12);
  EXPECT_NEAR(result.gap.value, 0.031139638, 1e-9);
}

TEST(Gap, IsZeroForTheConjugatePosteriorOnTheUsersScale) {
  const Posterior coin{
      {bounded("p", 0, 1)},
      [](const auto& z) { return log(6.0 * z.scalar("p") * (1.0 - z.scalar("p"))); },
      [](const auto& z) { return 7.0 * log(z.scalar("p")) + 3.0 * log(1.0 - z.scalar("p")); }};
  const auto result = assess(coin, Beta{9, 5}, {.scale = Scale::user});
  EXPECT_EQ(result.verdict, Verdict::exact);
  EXPECT_NEAR(result.log_evidence.value, -6.977747651, 1e-6);
  EXPECT_NEAR(result.gap.value, 0, 1e-6);
  // 7 ψ(9) + 3 ψ(5) − 10 ψ(14)
  const double above_nine = 1. / 9 + 1. / 10 + 1. / 11 + 1. / 12 + 1. / 13;
  EXPECT_NEAR(result.expected_log_likelihood->value,
              -10 * above_nine - 3 * (1. / 5 + 1. / 6 + 1. / 7 + 1. / 8), 1e-5);
  EXPECT_NEAR(result.summary[0].mean, 9.0 / 14, 1e-5);
  EXPECT_EQ(assess(coin, Gaussian{0.6, 0.5}, {.scale = Scale::user}).gap.value, infinity);
}

TEST(Gap, MatchesEachKnownAnswer) {
  for (const known::Case& row : known::cases()) {
    for (std::uint64_t seed = 0; seed < 3; ++seed) {
      const auto result = assess(row.posterior, row.q, {.seed = seed});
      EXPECT_NEAR(result.gap.value, row.gap, std::max(0.05, 0.05 * row.gap)) << row.name;
      EXPECT_EQ(result.verdict, row.q->dimension() <= 2 ? Verdict::exact : Verdict::reliable);
    }
  }
}

TEST(Gap, FollowsAFunnelInManyDimensions) {
  // v ~ N(0, 0.5²), and the other coordinates N(0, variance exp v).
  constexpr Index others = 59;
  const auto funnel = known::posterior_of(others + 1, [](const VectorView& x, VectorOut gradient) {
    const double squares = std::exp(-x[0]) * x.tail(others).squaredNorm();
    gradient = -std::exp(-x[0]) * x;
    gradient[0] = -4 * x[0] + 0.5 * (squares - others);
    return std::log(2) - 2 * x[0] * x[0] - 0.5 * (squares + others * x[0] + x.size() * log_two_pi);
  });
  Vector sds = Vector::Ones(others + 1);
  sds[0] = 0.17;
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const auto result =
        assess(funnel, Gaussian::diagonal(Vector::Zero(others + 1), sds), {.seed = seed});
    EXPECT_EQ(result.verdict, Verdict::reliable);
    EXPECT_NEAR(result.log_evidence.value, 0, 0.05);
    EXPECT_NEAR(result.summary[0].sd, 0.5, 0.05);
  }
}

TEST(Gap, IgnoresACliffThatQNeverReaches) {
  // A standard normal, but for a doubly exponential fall beyond six SDs.
  const auto cliff = known::posterior_of(3, [](const VectorView& x, VectorOut gradient) {
    const double inner = std::exp(3 * (x[0] - 6));
    gradient = -x;
    gradient[0] -= 3 * inner * std::exp(inner);
    return -0.5 * (x.squaredNorm() + 3 * log_two_pi) - std::expm1(inner);
  });
  const auto result =
      assess(cliff, round_gaussian(3, 0, 0.9), {.gap = {.effective_draws = 50'000}});
  EXPECT_EQ(result.verdict, Verdict::reliable);
  EXPECT_NEAR(result.gap.value, 3 * (0.5 * (0.81 - 1) - std::log(0.9)), 0.01);
}

TEST(Gap, WeighsHeavyTailedModesInManyDimensions) {
  for (std::uint64_t seed = 0; seed < 2; ++seed) {
    Random random(seed);
    const auto target = known::random_target(40, 12, known::Shape::heavy_tailed, random);
    const auto result =
        assess(target.posterior, Gaussian::diagonal(target.centres[0], target.widths[0]));
    EXPECT_NEAR(result.log_evidence.value, 0, 0.05);
    EXPECT_EQ(result.missed_modes.size(), target.centres.size() - 1);
  }
}

TEST(Gap, SaysWhereAMissedModeIsAndHowMuchItHolds) {
  const auto result =
      assess(known::posterior_of(10, known::two_modes(10)), round_gaussian(10, 4, 1));
  ASSERT_EQ(result.missed_modes.size(), 1);
  EXPECT_NEAR(result.missed_modes[0].posterior_mass, 0.6, 0.05);
  EXPECT_THAT(result.explanation, testing::HasSubstr("x[1] = -4"));
}

TEST(Gap, IsAbsentForAnImproperPosterior) {
  const auto result =
      assess(known::posterior_of(2, known::separated_logistic), round_gaussian(2, 0, 1));
  EXPECT_EQ(result.verdict, Verdict::unreliable);
  EXPECT_THAT(result.explanation, testing::HasSubstr("improper"));
}

TEST(Gap, IgnoresAnAddedConstantAndTheThreadCount) {
  const known::Case row = known::banana_case(4);
  const auto shifted = known::posterior_of(
      4, [](const VectorView& x, VectorOut gradient) { return known::banana(x, gradient) - 1e6; });
  const auto plain = assess(row.posterior, row.q, {.threads = 1});
  EXPECT_EQ(assess(row.posterior, row.q, {.threads = 2}).gap.value, plain.gap.value);
  const auto result = assess(shifted, row.q);
  EXPECT_NEAR(result.log_evidence.value, -1e6, 0.05);
  EXPECT_NEAR(result.gap.value, row.gap, 0.05);
}

TEST(Gap, EffortFollowsNeed) {
  EXPECT_LT(assess(standard_normal(5), round_gaussian(5, 0, 1)).gap_evaluations, 700);
  const auto precise =
      assess(standard_normal(5), round_gaussian(5, 0.4, 1), {.gap = {.precision = 0.003}});
  EXPECT_LE(precise.gap.error, 0.003);
  EXPECT_NEAR(precise.gap.value, 0.4, 0.01);
  EXPECT_EQ(assess(standard_normal(5), round_gaussian(5, 0.4, 1), {.max_evaluations = 10}).verdict,
            Verdict::lower_bound);
  EXPECT_REJECTED(assess(standard_normal(5), round_gaussian(5, 0, 1), {.gap = {.precision = -1}}),
                  "precision");
}

TEST(Gap, BridgeSamplingAlsoGivesTheForwardKl) {
  const auto result = assess(standard_normal(4), round_gaussian(4, 0, 0.8),
                             {.gap = {.posterior_draws = round_gaussian(4, 0, 1).draws(4000)}});
  EXPECT_EQ(result.log_evidence.method, "bridge sampling");
  EXPECT_NEAR(result.log_evidence.value, 0, 0.03);
  EXPECT_NEAR(result.forward_kl->value, 4 * (std::log(0.8) + 0.5 / 0.64 - 0.5), 0.05);
}

TEST(Gap, SetsAsidePosteriorDrawsThatMissAMode) {
  const Gaussian q = round_gaussian(3, -4, 1);
  const auto result = assess(known::posterior_of(3, known::two_modes(3)), q,
                             {.gap = {.posterior_draws = q.draws(2000)}});
  EXPECT_NEAR(result.log_evidence.value, 0, 0.05);
  EXPECT_THAT(result.explanation, testing::HasSubstr("set aside"));
}

TEST(Smc, FindsTheEvidenceFromADistantProposal) {
  const Posterior posterior = standard_normal(8);
  Evaluator evaluator(posterior.model());
  Random random(0);
  const auto result = run_smc(evaluator, proposal_over({round_gaussian(8, 2, 0.5)}, 4), 0.02,
                              400'000, random, [] { return false; });
  ASSERT_TRUE(result);
  EXPECT_NEAR(result->log_evidence.value, 0, 0.06);
}

}  // namespace
}  // namespace divfit
