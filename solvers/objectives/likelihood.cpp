#include "solvers/objectives/likelihood.hpp"

#include "divfit/distributions/uniform.hpp"
#include "lib/core/parallel.hpp"
#include "solvers/objectives/shares.hpp"
#include "solvers/objectives/sketch.hpp"

namespace divfit {
namespace {

class Likelihood final : public Objective {
 public:
  explicit Likelihood(Samples samples) : samples_(std::move(samples)) {}

  void recentre(const Distribution& /*anchor*/, const std::vector<Knot>& faces) override {
    faces_ = faces;
  }

  double evaluate(const Member& member, VectorOut gradient) override {
    const Components components(member.distribution);
    const Index size = gradient.size();
    // The gradient of the log likelihood, then its value.
    const Vector sums = sum_blocks(samples_.size(), rows_per_block(samples_.dimension()),
                                   [&](Index begin, Index count) {
                                     const auto points = samples_.points().middleRows(begin, count);
                                     const auto weights = samples_.weights().segment(begin, count);
                                     const Shares shares(components, points);
                                     Vector part = Vector::Zero(size + 1);
                                     part[size] = weighted_sum(weights, shares.log_densities);
                                     if (size > 0 && part[size] > -infinity)
                                       shares.add_score(member, points, weights, part.head(size));
                                     return part;
                                   });
    gradient -= sums.head(size);
    // The cost jumps whenever a face passes a sample, so faces are left to the direct search.
    for (const Knot& face : faces_) {
      if (size > 0) gradient[face.coordinate] = 0;
    }
    return -sums[size];
  }

  // 1e-4 in the whole log likelihood is far inside the sampling error.
  ObjectiveTraits traits() const override {
    return {.tolerance = std::min(1e-9, 1e-4 / samples_.size()), .reaches_zero = false};
  }

 private:
  Samples samples_;
  std::vector<Knot> faces_;
};

}  // namespace

std::unique_ptr<Objective> likelihood_objective(const Samples& samples, const Distribution& example,
                                                Effort effort, std::uint64_t seed) {
  // A box has to hold every row, so no row may be left out for it.
  const bool is_boxes = dynamic_cast<const Uniform*>(Components(example).parts.front()) != nullptr;
  return std::make_unique<Likelihood>(
      effort == Effort::fine || is_boxes ? samples : sketch(samples, 2048, seed));
}

double mean_negative_log_density(const Samples& samples, const Distribution& distribution) {
  return 0 - weighted_sum(samples.weights(), distribution.log_densities(samples.points()));
}

}  // namespace divfit
