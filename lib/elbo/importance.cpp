#include "lib/elbo/importance.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace divfit {
namespace {

constexpr Index first_q_draws = 256;
constexpr int most_adaptations = 16;

// Fewer effective draws give poor summaries, whatever the precision. The further off q is, the more
// of each SD lies in tails that it seldom reaches.
double least_effective_draws(double gap) {
  return gap > 0 ? std::clamp(25'000 * gap, 200.0, 1000.0) : 200;
}

class Refinement {
 public:
  Refinement(ImportancePool& pool, const SamplingGoal& goal, Random& random)
      : pool_(pool), goal_(goal), random_(random) {
    const bool is_asked = goal.precision || goal.effective_draws > 0;
    const Index most_entries = Index{1} << (is_asked ? 26 : 22);
    most_draws_ = std::max<Index>(most_entries / std::max<Index>(size_, 32), 512);
    if (size_ > dense_whitening_limit) stalls_ = most_stalls;
    // A mode that the first proposal fits badly looks empty, so each is learnt before it is judged.
    if (std::ranges::any_of(pool.proposal(), &TComponent::is_anchored)) least_adaptations_ = 3;
  }

  // Returns false when there is nothing more to do.
  bool step() {
    const PoolEstimates now = pool_.estimate();
    if (now.effective_size == 0) return false;
    double gap = now.log_evidence.value - now.elbo.value;
    // Where a few weights hold everything, half the variance of their logarithms is the better
    // guess.
    if (now.effective_size < 5 && stalls_ >= most_stalls)
      gap = std::max(gap, std::min(0.5 * pool_.q_count() * std::pow(now.elbo.error, 2), 6 * gap));
    const double wanted_draws = std::max(goal_.effective_draws, least_effective_draws(gap));

    // Each shortfall is the factor by which the draws must grow.
    double weights_shortfall = wanted_draws / now.effective_size;
    double elbo_shortfall = 0;
    if (goal_.needs_evidence) {
      weights_shortfall = std::max(
          weights_shortfall, std::pow(now.log_evidence.error / goal_.allowed_evidence_error(), 2));
    }
    if (goal_.needs_elbo && std::isfinite(gap) && now.rejected_share <= most_rejected_share) {
      elbo_shortfall = std::pow(now.elbo.error / goal_.allowed_error(gap), 2);
      if (goal_.needs_evidence && weights_shortfall <= 1) {
        const double gap_shortfall = std::pow(now.gap_error / goal_.allowed_error(gap), 2);
        elbo_shortfall = std::max(elbo_shortfall, gap_shortfall);
        if (now.log_evidence.error > now.elbo.error) weights_shortfall = gap_shortfall;
      }
    }

    if (should_adapt(now, weights_shortfall)) return adapt_proposal(now);
    if (!now.has_safe_tail) {
      // More draws steady k̂, but do not mend a tail that stays too heavy.
      const bool is_hopeless = ++unsafe_steps_ > 2 || now.effective_size < 30;
      weights_shortfall = is_hopeless ? 0 : std::max(weights_shortfall, 2.0);
    }
    // A proposal that was never adapted is only q's guard, so most of the draws are q's.
    if (adaptations_ == 0) {
      elbo_shortfall = std::max(elbo_shortfall, weights_shortfall);
      weights_shortfall = elbo_shortfall;
    }
    const Index from_q = more_draws(pool_.q_count(), elbo_shortfall);
    const Index from_proposal = more_draws(pool_.proposal_count(), weights_shortfall);
    if (from_q > 0) pool_.draw_from_q(from_q, random_);
    if (from_proposal > 0) pool_.draw_from_proposal(from_proposal, random_);
    return from_q + from_proposal > 0;
  }

 private:
  static constexpr int most_stalls = 4;

  Index batch() const {
    const double first = std::max<double>({640.0, 30.0 * size_, 200.0 * pool_.proposal().size()});
    return std::min(static_cast<Index>(first * std::min(std::pow(1.2, adaptations_), 4.0)),
                    most_draws_);
  }

  bool should_adapt(const PoolEstimates& now, double shortfall) const {
    if (stalls_ >= most_stalls || adaptations_ >= most_adaptations) return false;
    if (adaptations_ < least_adaptations_ && !is_settled_on_modes(now)) return true;
    if (!now.has_safe_tail) return true;
    // A proposal that is still spreading has not met the mass in the tails, whatever k̂ says.
    if (adaptations_ > 2 && adaptations_ < last_surprise_ + 3) return true;
    if (shortfall <= 1) return false;
    // The first proposal is mostly q, whose tails are too light to rely on for long.
    if (adaptations_ == 0) return shortfall > 2;
    const bool is_efficient = now.effective_size > 0.7 * pool_.size();
    // A round costs more in many dimensions, so there more draws are preferred for longer.
    return now.k_hat.value_or(0) > (is_large_ ? 0.6 : 0.5) ||
           (!is_efficient && shortfall * pool_.size() > (is_large_ ? 5 : 3) * batch());
  }

  // Whether the weights are even and every anchored component has its share of the mass.
  bool is_settled_on_modes(const PoolEstimates& now) const {
    if (now.effective_size < 0.5 * pool_.size()) return false;
    const Matrix shares = membership(pool_.proposal(), pool_.points()).shares;
    for (Index k = 0; k < shares.cols(); ++k) {
      if (pool_.proposal()[k].is_anchored && shares.col(k).dot(now.weights) < 1e-3) return false;
    }
    return true;
  }

  // With one mode, its component and q's stand for the same thing. The one that has more of the
  // mass then learns from all the draws.
  Proposal without_twin(const PoolEstimates& now) const {
    const Proposal& both = pool_.proposal();
    if (both.size() != 2 || least_adaptations_ > 0) return both;
    const double first_mass = membership(both, pool_.points()).shares.col(0).dot(now.weights);
    TComponent kept = both[first_mass > 0.5 ? 0 : 1];
    const Matrix other_centre = both[first_mass > 0.5 ? 1 : 0].shape.mean().transpose();
    const bool is_apart = kept.to_standard(other_centre).squaredNorm() > 10.0 + 2 * size_;
    if (is_apart && std::min(first_mass, 1 - first_mass) > 1e-3) return both;
    kept.weight = 1;
    return {kept};
  }

  bool adapt_proposal(const PoolEstimates& now) {
    const double efficiency = now.effective_size / pool_.size();
    const double median = pool_.median_log_ratio();
    if (adaptations_ > 1 && efficiency < (is_large_ ? 0.1 : 0.25))
      last_surprise_ = adaptations_ + 1;
    const bool has_gained = efficiency > 1.05 * best_efficiency_ || median > best_median_ + 0.1 ||
                            now.log_evidence.value > best_evidence_ + 0.1;
    // The first pool is mostly q's draws, so it sets no standard for the proposal's.
    if (adaptations_ > 0) {
      stalls_ = has_gained ? 0 : stalls_ + 1;
      best_efficiency_ = std::max(best_efficiency_, efficiency);
      best_median_ = std::max(best_median_, median);
      best_evidence_ = std::max(best_evidence_, now.log_evidence.value);
    }
    const Proposal start = adaptations_ == 0 ? without_twin(now) : pool_.proposal();
    // A split halves the draws that each part learns from, so it waits until they are fairly even.
    // In many dimensions they never are enough.
    const bool may_split =
        size_ <= 64 && (stalls_ > 1 || adaptations_ > 8 || (stalls_ > 0 && efficiency > 0.3));
    Proposal next = adapt(start, pool_.training_draws(), {.may_split = may_split});
    if (start.size() == 1 && next.size() == 1 && is_large_) {
      if (!start[0].flare) frame_ = start[0].shape;
      if (frame_) next[0] = adapt_to_slopes(pool_.evaluator(), *frame_, start[0], next[0], random_);
    }
    pool_.replace_proposal(std::move(next));
    pool_.draw_from_q(std::max(first_q_draws, batch() / 4), random_);
    pool_.draw_from_proposal(batch(), random_);
    ++adaptations_;
    return true;
  }

  // An error from few draws may be far off, so they at most quadruple before it is checked.
  Index more_draws(Index count, double shortfall) const {
    if (!(shortfall > 1)) return 0;
    const auto more = static_cast<Index>(count * std::clamp(1.1 * shortfall - 1, 0.25, 3.0));
    return std::clamp<Index>(most_draws_ - count, 0, more);
  }

  ImportancePool& pool_;
  const SamplingGoal& goal_;
  Random& random_;
  Index size_ = pool_.proposal().front().shape.dimension();
  bool is_large_ = size_ > 32;
  std::optional<Gaussian> frame_;  // the last shape that had no flare
  Index most_draws_ = 0;
  int least_adaptations_ = 0;
  int adaptations_ = 0;
  int stalls_ = 0;
  int last_surprise_ = 0;  // the round after the last whose weights were very uneven
  int unsafe_steps_ = 0;
  double best_efficiency_ = 0;
  double best_median_ = -infinity;
  double best_evidence_ = -infinity;
};

// With heavy tails in many dimensions, a mode's mass lies several times further out than its
// curvature says. The shape is widened while the shell that it draws from gains mass.
Gaussian widened_to_mass(Evaluator& evaluator, const Mode& mode, Random& random) {
  const Index size = mode.shape.dimension();
  Matrix steps(4, size);
  steps.topRows(2) = mode.shape.steps(random.normals(2, size).rowwise().normalized());
  steps.bottomRows(2) = -steps.topRows(2);
  const auto log_shell_mass = [&](double factor) {
    const Matrix points =
        (factor * std::sqrt(size) * steps).rowwise() + mode.shape.centre.transpose();
    return size * std::log(factor) + evaluator.log_densities(points).mean();
  };
  constexpr double growth = 1.2;
  double factor = 1;
  for (double mass = log_shell_mass(1); factor < 30; factor *= growth) {
    const double next = log_shell_mass(growth * factor);
    if (!(next > std::exchange(mass, next))) break;
  }
  Mode widened = mode;
  widened.shape.lower *= factor;
  widened.shape.scales *= factor;
  return laplace_gaussian(widened);
}

}  // namespace

double SamplingGoal::allowed_error(double gap) const {
  return precision.value_or(std::max(0.02, 0.015 * gap));
}

ImportancePool first_draws(Evaluator& evaluator, const Approximation& q,
                           const std::vector<Mode>& modes, Random& random) {
  std::vector<Gaussian> shapes = q.outlines(random);
  const std::size_t first_mode = shapes.size();
  const bool is_multimodal = modes.size() > 1;
  for (const Mode& mode : modes) {
    shapes.push_back(is_multimodal && mode.is_peak ? widened_to_mass(evaluator, mode, random)
                                                   : laplace_gaussian(mode));
  }
  Proposal proposal = proposal_over(shapes, 4);
  for (std::size_t k = first_mode; k < shapes.size(); ++k) proposal[k].is_anchored = is_multimodal;

  ImportancePool pool(evaluator, q, std::move(proposal));
  pool.draw_from_q(q.dimension() > 1024 ? first_q_draws / 2 : first_q_draws, random);
  pool.draw_from_proposal((is_multimodal ? 64 : 32) * std::ssize(shapes), random);
  return pool;
}

bool refine(ImportancePool& pool, const SamplingGoal& goal, Random& random,
            const StopRequest& must_stop) {
  Refinement refinement(pool, goal, random);
  while (!must_stop()) {
    if (!refinement.step()) return true;
  }
  return false;
}

}  // namespace divfit
