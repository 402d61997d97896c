#include "solvers/objectives/likelihood.hpp"

#include <cmath>

#include "divfit/distributions/uniform.hpp"
#include "divfit/shards/sharded_samples.hpp"
#include "lib/core/parallel.hpp"
#include "lib/numerics/moments.hpp"
#include "solvers/objectives/shares.hpp"
#include "solvers/objectives/sketch.hpp"

namespace divfit {
namespace {

// The rows that this process holds: all of them, unless they are sharded.
struct OwnRows {
  explicit OwnRows(const Distribution& samples)
      : shards(dynamic_cast<const ShardedSamples*>(&samples)),
        rows(shards ? shards->own() : dynamic_cast<const Samples&>(samples)) {}

  void average(const VectorOut& means) const {
    if (shards) shards->average(means);
  }

  const ShardedSamples* shards;
  Samples rows;
};

class Likelihood final : public Objective {
 public:
  explicit Likelihood(const Distribution& samples) : data_(samples) {}

  void recentre(const Distribution& anchor, const std::vector<Knot>& faces) override {
    faces_ = faces;
    is_mixture_ = Components(anchor).parts.size() > 1;
  }

  double evaluate(const Member& member, VectorOut gradient) override {
    const Components components(member.distribution);
    const Index size = gradient.size();
    // The gradient of the log likelihood, then its value.
    const Samples& rows = data_.rows;
    Vector sums =
        sum_blocks(rows.size(), rows_per_block(rows.dimension()), [&](Index begin, Index count) {
          const auto points = rows.points().middleRows(begin, count);
          const auto weights = rows.weights().segment(begin, count);
          const Shares shares(components, points);
          Vector part = Vector::Zero(size + 1);
          part[size] = weighted_sum(weights, shares.log_densities);
          if (size > 0 && part[size] > -infinity)
            shares.add_score(member, points, weights, part.head(size));
          return part;
        });
    data_.average(sums);
    gradient -= sums.head(size);
    // The cost jumps whenever a face passes a sample, so faces are left to the direct search.
    for (const Knot& face : faces_) {
      if (size > 0) gradient[face.coordinate] = 0;
    }
    return -sums[size];
  }

  // 1e-4 in the whole log likelihood is far inside the sampling error. A mixture's last digits come
  // slowly.
  ObjectiveTraits traits() const override {
    const Index count = data_.shards ? data_.shards->size() : data_.rows.size();
    return {.tolerance = std::min(is_mixture_ ? 1e-8 : 1e-11, 1e-4 / count), .reaches_zero = false};
  }

 private:
  OwnRows data_;
  std::vector<Knot> faces_;
  bool is_mixture_ = false;
};

}  // namespace

std::unique_ptr<Objective> likelihood_objective(const Distribution& samples,
                                                const Distribution& example, Effort effort,
                                                std::uint64_t seed) {
  // A box has to hold every row, so no row may be left out for it.
  const bool is_boxes = dynamic_cast<const Uniform*>(Components(example).parts.front()) != nullptr;
  if (effort == Effort::fine || is_boxes) return std::make_unique<Likelihood>(samples);
  return std::make_unique<Likelihood>(sketch(samples, 2048, seed));
}

double mean_negative_log_density(const Distribution& samples, const Distribution& distribution) {
  const OwnRows data(samples);
  Vector mean = Vector::Constant(
      1, weighted_sum(data.rows.weights(), distribution.log_densities(data.rows.points())));
  data.average(mean);
  // One row outside the support outweighs another at a pole.
  return std::isnan(mean[0]) ? infinity : 0 - mean[0];
}

}  // namespace divfit
