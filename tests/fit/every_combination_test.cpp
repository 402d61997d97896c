// Every family under every divergence, with a member of that family as each kind of target.
#include "divfit/distributions/kernel_density.hpp"
#include "divfit/fit/fit.hpp"
#include "lib/nodes/sobol.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/families.hpp"

namespace divfit {
namespace {
using namespace testing_data;

class EveryCombination : public ::testing::TestWithParam<FamilyCase> {
 protected:
  static void expect_recovered(const Fit& result, const Distribution& member, double tolerance) {
    EXPECT_EQ(result.status, Status::converged) << result;
    EXPECT_LT(hellinger(member, result.distribution).value, tolerance) << result;
  }

  // Evenly spread draws, whose sampling error is far below that of random ones.
  static Samples even_draws(const Distribution& member) {
    return Samples(member.from_unit_cube(sobol_points(2048, member.dimension(), 1)));
  }

  // An edge that is off by a share ε of the width costs √(ε/2) in Hellinger distance.
  static double sampling_tolerance(const FamilyCase& own) {
    return own.family->kind() == Kind::continuous && !own.family->knots(own.member).empty() ? 0.08
                                                                                            : 0.025;
  }
};
INSTANTIATE_TEST_SUITE_P(All, EveryCombination, ::testing::ValuesIn(family_cases()),
                         ::testing::PrintToStringParamName());

TEST_P(EveryCombination, RecoversADistribution) {
  const auto& [label, family, member] = GetParam();
  for (const AnyDivergence& divergence : fitted_divergences()) {
    expect_recovered(fit(member, family, divergence), member, 1e-3);
  }
}

TEST_P(EveryCombination, ReturnsToADistributionFromAStartBesideIt) {
  const auto& [label, family, member] = GetParam();
  const Chart chart = family->chart(member);
  const AnyDistribution beside = chart.at(0.2 * Random(3).normals(chart.size, 1)).distribution;
  for (const AnyDivergence& divergence : fitted_divergences()) {
    // A start that is infinitely far has no slope to follow.
    if (measure(member, beside, divergence).value == infinity) continue;
    expect_recovered(fit(member, family, divergence, {.start = beside}), member, 5e-3);
  }
}

TEST_P(EveryCombination, RecoversATableOrRefusesIt) {
  const auto& [label, family, member] = GetParam();
  if (member->dimension() > 1) GTEST_SKIP() << "a table has one dimension";
  const bool is_discrete = member->kind() == Kind::discrete;
  const Table table = is_discrete
                          ? Table::from_logits(member->log_densities(member->atoms().points))
                                .on(member->atoms().points.col(0))
                          : even_draws(member).to_table();
  for (const AnyDivergence& divergence : fitted_divergences()) {
    if (!is_discrete && divergence.get_if<FDivergence>() && !divergence.get_if<ForwardKl>()) {
      EXPECT_REJECTED(fit(table, family, divergence), "use wasserstein or mmd");
    } else if (label.starts_with("poisson") &&
               measure(table, member, divergence).value == infinity) {
      EXPECT_EQ(fit(table, family, divergence).status, Status::no_finite_optimum);
    } else {
      expect_recovered(fit(table, family, divergence), member,
                       is_discrete ? 1e-3 : sampling_tolerance(GetParam()));
    }
  }
}

TEST_P(EveryCombination, RecoversSamplesOrRefusesThem) {
  const auto& [label, family, member] = GetParam();
  const Samples samples = even_draws(member);
  for (const AnyDivergence& divergence : fitted_divergences()) {
    const auto* f = divergence.get_if<FDivergence>();
    if (f && !divergence.get_if<ForwardKl>() && member->kind() == Kind::continuous) {
      EXPECT_REJECTED(fit(samples, family, divergence), "smooth them");
    } else if (!f || member->kind() == Kind::continuous ||
               measure(samples.to_table(), member, divergence).value < infinity) {
      // Otherwise a value that was never drawn puts the member itself infinitely far.
      expect_recovered(fit(samples, family, divergence), member, sampling_tolerance(GetParam()));
    }
  }
}

TEST(SmoothedSamples, AreFittedUnderEveryDivergence) {
  const Samples samples(Gaussian(2, 3).from_unit_cube(sobol_points(8192, 1, 1)));
  for (const AnyDivergence& divergence : fitted_divergences()) {
    const Fit result = fit(KernelDensity(samples, 4), GaussianFamily{}, divergence);
    EXPECT_LT(hellinger(result.distribution, Gaussian(2, 5)).value, 3e-3) << result;
  }
}

}  // namespace
}  // namespace divfit
