#include "divfit/conformance/conformance.hpp"
#include "divfit/distributions/samples.hpp"
#include "divfit/divergences/f_divergence.hpp"
#include "solvers/objectives/objective.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/families.hpp"

namespace divfit {
namespace {
using namespace testing_data;

class EachFamily : public ::testing::TestWithParam<FamilyCase> {};
INSTANTIATE_TEST_SUITE_P(All, EachFamily, ::testing::ValuesIn(family_cases()),
                         ::testing::PrintToStringParamName());

TEST_P(EachFamily, KeepsTheContract) {
  EXPECT_THAT(check_family(GetParam().family, GetParam().member), ::testing::IsEmpty());
}

// The slope of the objective along one random direction, against a central difference.
void expect_true_gradient(const Distribution& target, const Divergence& asked, const Family& family,
                          const Distribution& anchor) {
  const auto* mmd = dynamic_cast<const Mmd*>(&asked);
  const Mmd resolved = mmd ? mmd->resolved(target) : Mmd{};
  std::vector<Knot> faces = family.knots(anchor);
  std::erase_if(faces, [](const Knot& knot) { return knot.is_integer; });
  const bool is_line = target.dimension() == 1;
  const auto objective = make_objective(target, mmd ? resolved : asked, anchor,
                                        faces.empty() ? Effort::rough : Effort::fine, 0);
  objective->recentre(anchor, faces);

  const Chart chart = family.chart(anchor);
  Random random(7);
  const Vector step = 0.1 * random.normals(chart.size, 1);
  const Vector direction = random.normals(chart.size, 1);
  Vector gradient = Vector::Zero(chart.size);
  if (!std::isfinite(objective->evaluate(chart.at(step), gradient))) return;
  Vector none;
  const double nudge = 2e-5;
  const double difference = (objective->evaluate(chart.at(step + nudge * direction), none) -
                             objective->evaluate(chart.at(step - nudge * direction), none)) /
                            (2 * nudge);
  // A face's derivative is that of the true integral, which moving nodes only approximate.
  const double tolerance = faces.empty() ? 1e-5 : is_line ? 1e-3 : 3e-2;
  EXPECT_NEAR(gradient.dot(direction), difference,
              tolerance * (1e-2 + gradient.norm() * direction.norm()))
      << asked.name() << " from " << target.describe();
}

TEST_P(EachFamily, EveryObjectiveHasItsTrueGradient) {
  const auto& [label, family, member] = GetParam();
  const Vector shift = 0.2 * member->variances().cwiseSqrt();
  const Gaussian near = Gaussian::diagonal(member->mean() + shift, 6 * shift);
  const std::vector<AnyDistribution> targets =
      family->kind() == Kind::discrete
          ? std::vector<AnyDistribution>{Table::from_counts({4, 7, 9, 5}), Poisson(4)}
          : std::vector<AnyDistribution>{near, Mixture({0.5, 0.5}, {near, member}),
                                         Samples(member->draws(60))};
  for (const AnyDistribution& target : targets) {
    for (const AnyDivergence& divergence : fitted_divergences()) {
      const bool needs_density =
          divergence.get_if<FDivergence>() && !divergence.get_if<ForwardKl>();
      const bool is_jumpy = !family->knots(member).empty() && divergence.get_if<ForwardKl>();
      if (target->kind() == Kind::sampled && (needs_density || is_jumpy)) continue;
      expect_true_gradient(target, divergence, family, member);
    }
  }
}

TEST(HeldParameters, KeepTheContract) {
  const Gaussian member = correlated_triple();
  const GaussianFamily gaussians{
      {.mean = {1.0, std::nullopt, 0.0}, .sd = {std::nullopt, 1.0, std::nullopt}}};
  EXPECT_THAT(check_family(gaussians, member), ::testing::IsEmpty());
  EXPECT_EQ(gaussians.parameter_count(member), 6);
  EXPECT_THAT(check_family(GammaFamily{{.rate = 2}}, Gamma(3, 2)), ::testing::IsEmpty());
  EXPECT_THAT(check_family(CategoricalFamily{{.probabilities = {0.25, std::nullopt, std::nullopt}}},
                           Table::from_counts({1, 1, 2})),
              ::testing::IsEmpty());
}

TEST(HeldParameters, AreChecked) {
  EXPECT_REJECTED(BinomialFamily({.n = -1}), "n is -1");
  EXPECT_REJECTED(GammaFamily({.shape = 0}), "shape is 0");
  EXPECT_REJECTED(GaussianFamily({.sd = -1}), "sd[0] is -1");
  EXPECT_REJECTED(MixtureFamily(GaussianFamily{}, {.k = 0}), "k is 0");
  EXPECT_REJECTED(MixtureFamily(GaussianFamily{}, {.k = 1000000}), "past the limit");
  EXPECT_REJECTED(MixtureFamily(GaussianFamily{}, {.weights = {0.7, 0.7}}), "sum to 1.4");
  EXPECT_REJECTED(MixtureFamily::of({GaussianFamily{}, PoissonFamily{}}), "poisson");
}

}  // namespace
}  // namespace divfit
