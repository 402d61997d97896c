// Seeded careless input through the public interface. Each case must give a sound answer or an
// error, and write nothing. DIVFIT_CARELESS_CASES sets how many run.
#include <cstdlib>

#include "divfit/distributions/samples.hpp"
#include "divfit/fit/fit.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/families.hpp"

namespace divfit {
namespace {
using namespace testing_data;

template <class List>
auto pick_one(const List& list, Random& random) {
  return list[random.below(std::ssize(list))];
}

Matrix careless_numbers(Index rows, Index columns, Random& random) {
  Matrix numbers = random.normals(rows, columns);
  const Index habit = random.below(8);
  if (habit == 0) numbers.setConstant(random.normal());
  if (habit == 1) numbers = numbers.cwiseAbs();
  if (habit == 2) numbers = random.uniforms(rows, columns);
  if (habit == 3 || habit == 4) numbers = (4 * numbers).array().abs().round();
  if (habit == 5 && rows > 1) numbers.bottomRows(rows / 2) = numbers.topRows(rows / 2).eval();
  if (habit == 6 && columns > 1) numbers.col(1) = 2 * numbers.col(0);
  if (random.below(3) == 0) numbers *= std::pow(10.0, 300 * random.uniform() - 150);
  if (random.below(6) == 0 && numbers.size() > 0) {
    numbers(random.below(numbers.size())) =
        pick_one(std::vector{std::nan(""), infinity, -infinity, 5e-324, 0.0, -1.0}, random);
  }
  return numbers;
}

AnyDistribution careless_target(Index dimension, Random& random) {
  const Index rows = pick_one(std::vector<Index>{0, 1, 2, 3, 5, 9, 9, 20}, random);
  const Matrix points = careless_numbers(rows, dimension, random);
  const Vector weights = careless_numbers(rows + (random.below(30) == 0), 1, random).cwiseAbs();
  const Index form = random.below(dimension == 1 ? 6 : 2);
  if (form == 1) return Samples(points, weights);
  if (form == 2) return Table::from_counts(weights);
  if (form == 3) return Table::from_logits(points.col(0));
  if (form == 4 && rows > 0) return Gaussian(points(0), weights[0]);
  return Samples(points);
}

std::string unsound_part(const Distribution& target, const Family& family,
                         const Divergence& divergence) {
  const Fit result = fit(target, family, divergence);
  const double value = result.divergence.value;
  if (std::isnan(value) || std::isnan(result.divergence.error)) return "NaN";
  if (result.status != Status::converged) return result.reason.empty() ? "no reason" : "";
  if (!std::isfinite(value)) return "converged at infinity";
  if (target.dimension() > 1 && divergence.name().starts_with("wasserstein")) return "";

  // An optimum is no further from the target than the members around it, by an independent measure.
  const auto* mmd = dynamic_cast<const Mmd*>(&divergence);
  const Mmd kernel = mmd ? mmd->resolved(target) : Mmd{};
  const Chart chart = family.chart(result.distribution);
  Random random(1);
  const Vector step = 0.3 * random.normals(chart.size, 1);
  for (const double side : {-1, 1}) {
    try {
      const Fit other =
          compare(target, {chart.at(side * step).distribution}, mmd ? kernel : divergence).front();
      const double slack = 1e-2 * std::abs(value) +
                           3 * (result.divergence.error + other.divergence.error) +
                           (mmd ? 1e-6 : 1e-9);
      if (other.divergence.value < value - slack) {
        return "converged at " + result.distribution->describe() + ", but " +
               other.distribution->describe() + " is closer";
      }
    } catch (const std::invalid_argument&) {
      continue;  // the step left the family
    }
  }
  return "";
}

std::string unsound_measure(const Distribution& p, const Distribution& q,
                            const Divergence& divergence) {
  const Estimate between = measure(p, q, divergence);
  if (std::isnan(between.value) || std::isnan(between.error)) return "NaN against " + q.describe();
  if (between.value < 0) return "negative against " + q.describe();
  return measure(p, p, divergence).value <= 1e-7 * std::max(1.0, between.value)
             ? ""
             : "not 0 from itself";
}

// Some fits take a thousand times longer than others, and are drawn less often.
bool is_slow(const FamilyCase& own, const Divergence& divergence) {
  const bool needs_nodes =
      own.family->kind() == Kind::continuous && !dynamic_cast<const FDivergence*>(&divergence);
  return needs_nodes || own.family.get_if<MixtureFamily>() || own.label == "binomial" ||
         own.label == "beta" || own.label == "gamma";
}

TEST(CarelessInput, GivesASoundFitOrAnError) {
  const char* wanted = std::getenv("DIVFIT_CARELESS_CASES");
  const std::uint64_t count = wanted ? std::stoull(wanted) : 5000;
  const std::vector<FamilyCase> families = family_cases();
  const std::vector<AnyDivergence> divergences = fitted_divergences();
  std::vector<std::string> faults;
  ::testing::internal::CaptureStderr();
  for (std::uint64_t seed = 0; seed < count && faults.size() < 30; ++seed) {
    Random random(seed);
    const FamilyCase own = pick_one(families, random);
    // Above one dimension only the likelihood is quick enough to run in bulk.
    const Index dimension = random.below(5) == 0 ? 2 + random.below(4) : 1;
    const AnyDivergence divergence =
        dimension > 1 || random.below(3) == 0 ? ForwardKl{} : pick_one(divergences, random);
    try {
      const AnyDistribution target = careless_target(dimension, random);
      const bool is_measure = is_slow(own, divergence) && random.below(16) > 0;
      const std::string fault =
          is_measure ? unsound_measure(target, careless_target(dimension, random), divergence)
                     : unsound_part(target, own.family, divergence);
      if (fault.empty()) continue;
      faults.push_back(std::to_string(seed) + " " + own.family->name() + " " + divergence->name() +
                       " " + target->describe() + ": " + fault);
    } catch (const std::invalid_argument& error) {
      if (std::string_view(error.what()).size() < 12) faults.emplace_back(error.what());
    }
  }
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
  for (const std::string& fault : faults) ADD_FAILURE() << fault;
}

}  // namespace
}  // namespace divfit
