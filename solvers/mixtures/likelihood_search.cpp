#include "solvers/mixtures/likelihood_search.hpp"

#include <algorithm>
#include <array>

#include "lib/core/parallel.hpp"
#include "lib/numerics/ranking.hpp"
#include "solvers/families/gaussian_charts.hpp"
#include "solvers/families/members.hpp"
#include "solvers/mixtures/gaussian_em.hpp"
#include "solvers/objectives/sketch.hpp"
#include "solvers/starts/clusters.hpp"

namespace divfit {
namespace {

// In nats for each row: runs that end closer than this have found the same optimum.
constexpr double same_optimum = 2e-4;

// A collapsed component has a likelihood without bound, so any whole mixture ranks above it.
double lead_of(const EmState& state, const EmState& rival) {
  if (state.is_floored != rival.is_floored) return state.is_floored ? -infinity : infinity;
  return state.log_likelihood - rival.log_likelihood;
}

// Steps until the gains fade, or are too slow to catch up with `to_beat`.
EmState climb(const GaussianEm& em, EmState state, double to_beat, int most_steps,
              double least_gain) {
  state.log_likelihood = -infinity;
  for (int step = 0; step < most_steps; ++step) {
    const double before = state.log_likelihood;
    state = em.step(state.mixture);
    const double gain = state.log_likelihood - before;
    if (gain < least_gain || (step >= 3 && state.log_likelihood + 20 * gain < to_beat)) break;
  }
  return state;
}

class Search {
 public:
  Search(Samples points, Covariance form, const Vector& floor, Index k, std::uint64_t seed)
      : points_(std::move(points)),
        em_(points_, form, floor),
        metric_(standardised(points_)),
        k_(k),
        seed_(seed) {}

  // Two runs side by side. Returns whether either beat the best so far.
  bool run_pair(Index round) {
    const double to_beat = best_ && !best_->is_floored ? best_->log_likelihood : -infinity;
    std::array<std::optional<EmState>, 2> runs;
    const auto run = [&](Index side) {
      Random random(seed_, 2 * round + side + 2);
      // Two runs in three rearrange the best; the rest start afresh.
      const bool is_fresh = !best_ || (side == 0 && round % 3 != 0);
      const Matrix split = is_fresh
                               ? fresh_split(round, random)
                               : rearranged_split(moves_ + (round % 3 == 0 ? side : 0), random);
      runs[side] = climb(em_, em_.from_split(split), to_beat, 40, same_optimum / 2);
    };
    if (points_.size() * k_ < 600) {
      run(0);
      run(1);
    } else {
      parallel_for(2, run);
    }
    if (best_) moves_ += round % 3 == 0 ? 2 : 1;

    bool improved = false;
    for (std::optional<EmState>& state : runs) {
      const double lead = best_ ? lead_of(*state, *best_) : infinity;
      if (lead > 0) best_ = std::move(state);
      improved |= lead > 5 * same_optimum;
      arrivals_ = lead > 5 * same_optimum ? 1 : arrivals_ + (lead > -5 * same_optimum);
    }
    if (improved) study_best();
    return improved;
  }

  const EmState& best() const { return *best_; }

  // A poor optimum has a component that covers two clusters, or two that share one. With neither
  // sign, a second run's arrival at the same optimum is enough.
  bool is_plainly_right() const { return arrivals_ >= 2 && looks_right_; }

 private:
  // Ranks the best run's components by how little they would be missed, and rescales the metric by
  // the spread within them, which tells clusters apart better than the spread of the whole.
  void study_best() {
    split_ = em_.split_by(best_->mixture);
    const Vector weights = points_.weights().cwiseMax(1e-300);
    Vector losses(k_);
    misfits_.resize(k_);
    looks_right_ = !best_->is_floored;
    const double rows = 1 / points_.weights().squaredNorm();
    const auto dimension = static_cast<double>(points_.dimension());
    for (Index c = 0; c < k_; ++c) {
      const auto share = split_.col(c).array() / weights.array();
      const double mass = split_.col(c).sum();
      // Roughly the likelihood lost if the others took over this component's rows.
      losses[c] = (weights.array() * share.square() * (1 + 3 * share.square())).sum();
      // Two clusters under one Gaussian give its log density too little variance, or too much. This
      // is the departure in standard errors.
      const Vector log_densities = best_->mixture.components()[c]->log_densities(points_.points());
      const double variance =
          weighted_moments(log_densities, split_.col(c), false).covariance(0, 0);
      const double misfit = std::abs(4 * variance - 2 * dimension) *
                            std::sqrt(mass * rows / (8 * dimension * (dimension + 2)));
      misfits_[c] = std::isfinite(misfit) ? misfit : 0;
      const double purity = (split_.col(c).array() * share).sum() / mass;
      looks_right_ &= purity > 0.8 && misfits_[c] < 3 && mass * rows > 10 * (dimension + 1);
    }
    by_need_ = smallest_first(losses);
    moves_ = 0;

    Vector within = Vector::Zero(points_.dimension());
    for (const auto [weight, part] : parts_of(best_->mixture)) within += weight * part->variances();
    within_metric_ = (points_.points().rowwise() - points_.points().row(0)) *
                     within.cwiseSqrt().cwiseInverse().asDiagonal();
  }

  Matrix fresh_split(Index round, Random& random) const {
    if (round == 2) return shell_weights(metric_, points_.weights(), k_);
    return cluster_weights(best_ && round % 3 == 1 ? within_metric_ : metric_, points_.weights(),
                           k_, random);
  }

  // One little-needed component gives up its rows, and takes half of another's.
  Matrix rearranged_split(Index move, Random& random) const {
    const Index freed = by_need_[move % 3 == 2 ? random.below(k_) : 0];
    Matrix split = split_;
    Vector kept = best_->mixture.weights();
    kept[freed] = 0;
    if (k_ > 2) split = em_.split_by(Mixture(kept / kept.sum(), best_->mixture.components()));
    if (k_ == 2) split << (freed == 1) * points_.weights(), (freed == 0) * points_.weights();

    const Index donor = pick_donor(freed, move, random);
    const Vector rows = split.col(donor);
    if (rows.sum() == 0) return split;
    const Matrix halves = cluster_weights(within_metric_, rows, 2, random);
    split.col(donor) = halves.col(0);
    split.col(freed) = halves.col(1);
    return split;
  }

  // The components that look least Gaussian come first.
  Index pick_donor(Index freed, Index move, Random& random) const {
    std::vector<Index> donors = by_need_;
    std::erase(donors, freed);
    std::ranges::stable_sort(donors, std::greater{}, [&](Index c) { return misfits_[c]; });
    return donors[move % 3 == 2 ? random.below(std::min<Index>(k_ - 1, 2))
                                : (move - move / 3) % (k_ - 1)];
  }

  Samples points_;
  GaussianEm em_;
  Matrix metric_;
  Index k_;
  std::uint64_t seed_;
  std::optional<EmState> best_;
  Matrix split_;
  Matrix within_metric_;
  std::vector<Index> by_need_;
  Vector misfits_;
  bool looks_right_ = false;
  int arrivals_ = 0;
  Index moves_ = 0;
};

const GaussianFamily* gaussian_components(const MixtureFamily& family) {
  return family.is_homogeneous() ? dynamic_cast<const GaussianFamily*>(&family.component())
                                 : nullptr;
}

}  // namespace

bool suits_em(const MixtureFamily& family) {
  const GaussianFamily* gaussians = gaussian_components(family);
  return gaussians && *family.options().k > 1 && !gaussians->holds_parameters() &&
         gaussians->options().covariance != Covariance::low_rank && !family.options().weights.any();
}

std::vector<AnyDistribution> likelihood_search(const Problem& problem,
                                               const MixtureFamily& family) {
  const Distribution& target = problem.target;
  const Index k = *family.options().k;
  const Index dimension = target.dimension();
  const Covariance form = covariance_form(gaussian_components(family)->options(), dimension);
  const Index rows = target.kind() == Kind::continuous
                         ? (dimension == 1 ? 200 : 1024)
                         : std::max<Index>(2048, 64 * k * (dimension + 4));
  const Vector floor = least_sds(target.mean(), target.variances());
  Search search(sketch(target, rows, problem.seed), form, floor, k, problem.seed);

  const Index patience = std::min<Index>(1 + (k + 1) / 2, 8);
  for (Index round = 0, idle = 0; idle < patience && round < 6 * patience; ++round) {
    idle = search.run_pair(round) ? 0 : idle + 1;
    if (!problem.budget.record_iteration(-search.best().log_likelihood) ||
        search.is_plainly_right())
      break;
  }

  EmState best = search.best();
  const auto* samples = dynamic_cast<const Samples*>(&target);
  // L-BFGS cannot slide along the floor, so EM finishes a collapsed mixture, on every row.
  if (best.is_floored && samples)
    best = climb(GaussianEm(*samples, form, floor), best, -infinity, 500, 1e-10);
  return {best.mixture};
}

}  // namespace divfit
