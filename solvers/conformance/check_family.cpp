#include "divfit/conformance/conformance.hpp"
#include "lib/numerics/moments.hpp"
#include "solvers/conformance/faults.hpp"
#include "solvers/objectives/shares.hpp"

namespace divfit {

std::vector<std::string> check_family(const Family& family, const Distribution& member) {
  Faults faults{family.name(), check_distribution(member)};
  faults.require(member.kind() == family.kind(), "members must have the family's kind");
  faults.require(family.start(member)->name() == member.name(), "start must return a member");

  const Chart chart = family.chart(member);
  const Matrix points = member.draws(16, 3);
  const auto log_densities_at = [&](const Vector& step) {
    return chart.at(step).distribution->log_densities(points);
  };
  faults.require_near(
      "the change in log density at a step of 0",
      (log_densities_at(Vector::Zero(chart.size)) - member.log_densities(points)).norm(), 0, 1e-10);

  Random random(4);
  const Vector step = 0.1 * random.normals(chart.size, 1);
  // Points that the step leaves outside the support have no score.
  const Vector weights =
      log_densities_at(step).array().isFinite().select(random.normals(points.rows(), 1), 0);
  const Member moved = chart.at(step);
  Vector gradient = Vector::Zero(chart.size);
  Shares(Components(moved.distribution), points).add_score(moved, points, weights, gradient);
  for (Index j = 0; j < chart.size; ++j) {
    const Vector nudge = 1e-5 * Vector::Unit(chart.size, j);
    const double difference =
        weighted_sum(weights, log_densities_at(step + nudge) - log_densities_at(step - nudge)) /
        2e-5;
    faults.require_near(fmt::format("the score along coordinate {}", j), gradient[j], difference,
                        1e-5 * (1 + std::abs(difference)));
  }
  return faults.lines;
}

}  // namespace divfit
