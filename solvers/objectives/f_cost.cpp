// An f-divergence between the target's and a member's masses on nodes that cover both.
#include <cmath>

#include "divfit/divergences/alpha_divergence.hpp"
#include "divfit/divergences/total_variation.hpp"
#include "lib/core/parallel.hpp"
#include "lib/kernels/elementwise.hpp"
#include "lib/nodes/integer_groups.hpp"
#include "solvers/objectives/node_objective.hpp"

namespace divfit {
namespace {

class FCost final : public MassCost {
 public:
  FCost(const Distribution& target, const FDivergence& divergence, Effort effort,
        std::uint64_t seed)
      : target_(target), divergence_(divergence), is_fine_(effort == Effort::fine), seed_(seed) {
    const auto* alpha = dynamic_cast<const AlphaDivergence*>(&divergence);
    if (alpha && alpha->order() > 0 && alpha->order() < 1) order_ = alpha->order();
  }

  Nodes nodes_for(const Distribution& member) const override {
    if (auto groups = integer_groups({&target_, &member}, 2048)) return *std::move(groups);
    const Index dimension = target_.dimension();
    if (dimension > 2 || (dimension == 2 && !is_fine_)) {
      // A full covariance has about dimension² / 2 entries to learn from the nodes.
      const Index count = std::clamp<Index>(64 * dimension * dimension, 1024, 8192);
      return quasi_random_cover({&target_, &member}, is_fine_ ? 16 * count : count, seed_);
    }
    return cover({&target_, &member}, is_fine_ && dimension == 1 ? (has_kinks() ? 3 : 1) : 0,
                 seed_);
  }

  void place(const Nodes& nodes) override {
    log_target_ = target_.log_densities(nodes.points) + nodes.log_volumes;
    log_target_.array() -= kernels::log_sum_exp(log_target_.data(), log_target_.size());
  }

  double evaluate(const Vector& log_masses, const Vector& /*masses*/, Vector& slopes) override {
    const double sum = sum_blocks(slopes.size(), 8192, [&](Index begin, Index size) {
      Vector values(size);
      divergence_.terms(log_target_.segment(begin, size), log_masses.segment(begin, size), values,
                        slopes.segment(begin, size));
      return values.sum();
    });
    // A node outside the member's support stays outside, whatever its slope.
    slopes = (log_masses.array() > -infinity).select(slopes, 0);
    // Sums of powers of p/q grow exponentially or level off; a logarithm suits a line search
    // better.
    const double bend = order_ ? -*order_ * (1 - *order_) : 1;
    is_far_ = bend * sum < -0.9;
    if (is_far_) {
      slopes = *order_ * log_target_ + (1 - *order_) * log_masses;
      const double log_overlap = kernels::log_sum_exp(slopes.data(), slopes.size());
      kernels::exp(slopes.data(), slopes.size(), -log_overlap, slopes.data());
      slopes /= -*order_;
      return log_overlap / bend;
    }
    scale_ = 1 / (1 + bend * sum);
    slopes *= scale_;
    return std::log1p(bend * sum) / bend;
  }

  double cost_of_share(Index node, double log_mass, double slope, double share) const override {
    if (is_far_)
      return slope * (1 - std::pow(std::max(1 - share, 0.0), 1 - *order_)) / (1 - *order_);
    const Vector log_masses{{log_mass, log_mass + std::log1p(-std::min(share, 1.0))}};
    Vector values(2);
    Vector slopes(2);
    divergence_.terms(Vector::Constant(2, log_target_[node]), log_masses, values, slopes);
    return scale_ * (values[0] - values[1]);
  }

  ObjectiveTraits traits() const override { return {.has_kinks = has_kinks()}; }

 private:
  bool has_kinks() const { return dynamic_cast<const TotalVariation*>(&divergence_) != nullptr; }

  const Distribution& target_;
  const FDivergence& divergence_;
  bool is_fine_;
  std::uint64_t seed_;
  // Set if the divergence is a function of the overlap Σ p^α q^(1−α), which may be tiny.
  std::optional<double> order_;
  bool is_far_ = false;
  Vector log_target_;
  double scale_ = 1;
};

}  // namespace

std::unique_ptr<MassCost> f_cost(const Distribution& target, const FDivergence& divergence,
                                 Effort effort, std::uint64_t seed) {
  return std::make_unique<FCost>(target, divergence, effort, seed);
}

}  // namespace divfit
