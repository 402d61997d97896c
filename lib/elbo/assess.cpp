#include "lib/elbo/assess.hpp"

#include <algorithm>
#include <cmath>

#include "divfit/core/limits.hpp"
#include "lib/core/checks.hpp"
#include "lib/elbo/bridge.hpp"
#include "lib/elbo/explanation.hpp"
#include "lib/elbo/importance.hpp"
#include "lib/elbo/missed_modes.hpp"
#include "lib/elbo/quadrature.hpp"
#include "lib/elbo/smc.hpp"
#include "lib/numerics/rows.hpp"

namespace divfit {
namespace {

constexpr const char* by_quadrature = "quadrature";
constexpr const char* by_smc = "sequential Monte Carlo";
constexpr const char* by_sampling = "Monte Carlo";
constexpr const char* by_psis = "Pareto-smoothed importance sampling";

Estimate labelled(const Mean& mean, std::string method) {
  return {mean.value, mean.error, std::move(method)};
}

// Tries the methods in order of their worth: each fills in what those before it left open.
class Assessor {
 public:
  Assessor(Evaluator& evaluator, const Approximation& q, const std::vector<Mode>& modes,
           const GapOptions& options, std::uint64_t seed, const StopRequest& must_stop)
      : evaluator_(evaluator),
        q_(q),
        modes_(modes),
        options_(options),
        must_stop_(must_stop ? must_stop : [] { return false; }),
        random_(seed, 0xe1b0),
        pool_(first_draws(evaluator, q, modes, random_)),
        goal_{options.precision, static_cast<double>(options.effective_draws)} {}

  Assessment run() {
    if (options_.log_evidence) {
      result_.log_evidence = {*options_.log_evidence, 0, "given"};
      goal_.needs_evidence = false;
    }
    if (q_.dimension() <= 2 && !must_stop_()) {
      if (goal_.needs_evidence) integrate_evidence();
      integrate_elbo();
    }
    sample();
    if (options_.posterior_draws) use_posterior_draws();
    if (!result_.weighted_draws.reliable) try_smc();
    judge();
    result_.missed_modes =
        find_missed_modes(model(), modes_, result_.weighted_draws, pool_.q_points());
    summarise_draws();
    result_.explanation = explain(result_, model().names(), remarks_);
    return std::move(result_);
  }

 private:
  const Model& model() const { return evaluator_.model(); }
  double quadrature_tolerance() const { return std::min(1e-4, options_.precision.value_or(1)); }

  void integrate_evidence() {
    const PoolEstimates sampled = pool_.estimate();
    std::vector<Gaussian> shapes;
    for (const Mode& mode : modes_) shapes.push_back(laplace_gaussian(mode));
    // A lone mode far from the mass, as in a funnel, is no place to centre a lattice.
    if (modes_.empty() || (modes_.size() == 1 && modes_[0].log_mass() < sampled.elbo.value - 1)) {
      shapes = q_.outlines(random_);
    }
    posterior_nodes_ = integrate_on_lattices(
        [&](const MatrixView& points) -> Matrix { return evaluator_.log_densities(points); },
        shapes, quadrature_tolerance(), must_stop_);
    // The draws may have found mass that the lattices did not reach.
    const auto [log_evidence, error] = sampled.log_evidence;
    if (posterior_nodes_ && posterior_nodes_->values[0] < log_evidence - 5 * error - 0.05) {
      posterior_nodes_.reset();
    }
    if (!posterior_nodes_) return;
    result_.log_evidence = {posterior_nodes_->values[0], posterior_nodes_->errors[0],
                            by_quadrature};
    goal_.needs_evidence = false;
  }

  void integrate_elbo() {
    const auto integrand = [&](const MatrixView& points) {
      const Vector log_target = evaluator_.log_densities(points);
      const Vector log_q = q_.log_densities(points);
      Matrix columns(points.rows(), model().has_prior() ? 3 : 2);
      columns.col(0) = (log_target.array() > -infinity).select(log_q, -infinity);
      columns.col(1) = log_target - log_q;
      if (model().has_prior()) columns.col(2) = log_q - evaluator_.log_priors(points);
      return columns;
    };
    const auto integral =
        integrate_on_lattices(integrand, q_.outlines(random_), quadrature_tolerance(), must_stop_);
    if (!integral || std::abs(integral->values[0]) > quadrature_tolerance()) return;
    const Vector& means = integral->values;
    const Vector& errors = integral->errors;
    result_.elbo = {means[1], errors[1], by_quadrature};
    if (model().has_prior()) {
      result_.expected_log_likelihood = {means[1] + means[2], errors[1] + errors[2], by_quadrature};
      result_.kl_to_prior = {means[2], errors[2], by_quadrature};
    }
    goal_.needs_elbo = false;
  }

  bool is_reliable(const PoolEstimates& sampled) const {
    // Above k̂ = 0.5 the weights have no variance. If most draws are wasted too, then in many
    // dimensions a tail can lie wholly out of the proposal's reach.
    const bool may_miss_a_tail = q_.dimension() > 32 && sampled.k_hat.value_or(0) > 0.5 &&
                                 sampled.effective_size < 0.1 * pool_.size();
    return sampled.has_safe_tail && sampled.effective_size >= 100 && !may_miss_a_tail;
  }

  void sample() {
    is_finished_ = refine(pool_, goal_, random_, must_stop_);
    const PoolEstimates sampled = pool_.estimate();
    result_.k_hat = sampled.k_hat;
    result_.weighted_draws = {pool_.points(), sampled.weights, sampled.effective_size,
                              is_reliable(sampled), by_psis};
    if (goal_.needs_evidence) result_.log_evidence = labelled(sampled.log_evidence, by_psis);
    if (!goal_.needs_elbo) return;

    if (sampled.rejected_share > 0) {
      remarks_.push_back(fmt::format(
          "The density is zero, or cannot be evaluated, at {:.2g}% of q's draws{}.",
          100 * sampled.rejected_share,
          sampled.rejected_share > most_rejected_share ? ""
                                                       : "; the gap is that of the rest of q"));
    }
    if (sampled.rejected_share > most_rejected_share) {
      result_.elbo = {-infinity, 0, by_sampling};
      return;
    }
    result_.elbo = labelled(sampled.elbo, by_sampling);
    if (goal_.needs_evidence) joint_error_ = sampled.gap_error;
    if (model().has_prior()) {
      const auto [log_likelihood, kl_to_prior] = pool_.elbo_terms();
      result_.expected_log_likelihood = labelled(log_likelihood, by_sampling);
      result_.kl_to_prior = labelled(kl_to_prior, by_sampling);
      result_.kl_to_prior->value -= std::log1p(-sampled.rejected_share);
    }
  }

  void replace_evidence(const Mean& log_evidence, const char* method, WeightedDraws draws) {
    result_.weighted_draws = std::move(draws);
    if (!goal_.needs_evidence) return;
    result_.log_evidence = labelled(log_evidence, method);
    joint_error_.reset();
  }

  void use_posterior_draws() {
    const Matrix& draws = *options_.posterior_draws;
    const BridgeResult bridge = bridge_sample(evaluator_, q_, pool_.proposal(), draws, random_);
    const Estimate& other = result_.log_evidence;
    const double difference = bridge.log_evidence.value - other.value;
    if ((result_.weighted_draws.reliable || !goal_.needs_evidence) &&
        std::abs(difference) > 0.05 + 4 * std::hypot(bridge.log_evidence.error, other.error)) {
      remarks_.push_back(fmt::format(
          "The posterior draws were set aside: they put the log evidence {:+.3g} nats from this "
          "one, so they may miss a mode or come from another model.",
          difference));
      return;
    }
    replace_evidence(bridge.log_evidence, "bridge sampling",
                     {draws, Vector::Constant(draws.rows(), 1.0 / draws.rows()),
                      bridge.effective_size, bridge.log_evidence.error < 0.15, "posterior draws"});
    result_.forward_kl = {bridge.mean_log_ratio.value - result_.log_evidence.value,
                          std::hypot(bridge.mean_log_ratio.error, result_.log_evidence.error),
                          "posterior draws"};
  }

  // In many dimensions it would cost far more than the fit, so there it waits to be asked.
  void try_smc() {
    const bool is_asked = options_.precision || options_.effective_draws > 0;
    if (options_.posterior_draws || (q_.dimension() > dense_whitening_limit && !is_asked)) return;
    const double allowed_error = options_.precision.value_or(
        2 * goal_.allowed_error(std::isfinite(result_.elbo.value)
                                    ? result_.log_evidence.value - result_.elbo.value
                                    : 0));
    auto smc = run_smc(evaluator_, pool_.proposal(), allowed_error, is_asked ? 4'000'000 : 400'000,
                       random_, must_stop_);
    if (smc) replace_evidence(smc->log_evidence, by_smc, std::move(smc->draws));
  }

  void judge() {
    const Estimate& elbo = result_.elbo;
    const Estimate& evidence = result_.log_evidence;
    const bool is_exact = !goal_.needs_elbo && !goal_.needs_evidence;
    Estimate& gap = result_.gap;
    gap = {
        evidence.value - elbo.value,
        elbo.value == -infinity ? 0 : joint_error_.value_or(std::hypot(elbo.error, evidence.error)),
        goal_.needs_evidence ? evidence.method : elbo.method};

    result_.verdict = is_exact ? Verdict::exact : Verdict::reliable;
    const auto doubt = [&](Verdict verdict, std::string remark) {
      result_.verdict = verdict;
      remarks_.push_back(std::move(remark));
    };
    if (!std::isfinite(evidence.value)) {
      doubt(Verdict::unreliable, "The density could not be evaluated at any draw.");
    } else if (gap.value < -0.01 - 5 * gap.error) {
      doubt(Verdict::unreliable, "The ELBO is above the log evidence, which must be wrong.");
    } else if (!(elbo.error <= std::max(0.25, 0.1 * gap.value))) {
      doubt(Verdict::unreliable,
            "The ELBO did not settle: q's tails reach where the density is vanishingly small.");
    } else if (goal_.needs_evidence && !is_finished_) {
      doubt(Verdict::lower_bound, "The work was stopped before the evidence had been checked.");
    } else if (evidence.method == by_smc) {
      // Its islands can agree with each other and all stay out of the same narrow neck.
      doubt(Verdict::lower_bound,
            "Importance sampling failed, and sequential Monte Carlo may leave out mass in narrow "
            "regions. Try another parameterisation of the model, or give posterior draws.");
    } else if (goal_.needs_evidence && !result_.weighted_draws.reliable) {
      doubt(Verdict::lower_bound,
            options_.precision
                ? "The evidence rests on a few draws. Try another parameterisation of the model."
                : "The evidence rests on a few draws. Ask for a precision to spend more on it, or "
                  "give posterior draws.");
    } else if (options_.precision && gap.error > 1.5 * *options_.precision) {
      remarks_.push_back(fmt::format(
          "The precision of {} was not reached within the limit on draws.", *options_.precision));
    }
  }

  void summarise_draws() {
    const auto summary_of = [&](const Matrix& points, const Vector& weights) {
      // The heavy tails put draws of no weight where values overflow and derived ones fail.
      std::vector<Index> rows;
      for (Index i = 0; i < weights.size(); ++i) {
        if (weights[i] > 1e-15) rows.push_back(i);
      }
      return summarise(constrain_rows(model(), take_rows(points, rows)), take_rows(weights, rows),
                       model().names());
    };
    const WeightedDraws& draws = result_.weighted_draws;
    if (draws.reliable) {
      result_.summary = summary_of(draws.points, draws.weights);
    } else if (pool_.q_points().rows() > 0) {
      result_.summary = summary_of(pool_.q_points(), Vector::Ones(pool_.q_points().rows()));
    }
    if (!posterior_nodes_ || !draws.reliable) return;
    // A lattice gives the parameters' exact moments. It is too coarse for quantiles, and for
    // derived values, which may jump.
    const auto exact = summary_of(posterior_nodes_->points, posterior_nodes_->weights);
    for (Index j = 0; j < model().parameter_count(); ++j) {
      result_.summary[j].mean = exact[j].mean;
      result_.summary[j].sd = exact[j].sd;
    }
  }

  Evaluator& evaluator_;
  const Approximation& q_;
  const std::vector<Mode>& modes_;
  const GapOptions& options_;
  StopRequest must_stop_;
  Random random_;
  ImportancePool pool_;
  SamplingGoal goal_;

  Assessment result_;
  std::vector<std::string> remarks_;
  std::optional<Integral> posterior_nodes_;
  // The gap's error while the ELBO and the evidence come from the same draws.
  std::optional<double> joint_error_;
  bool is_finished_ = false;
};

}  // namespace

void check_gap_options(const GapOptions& options, Index dimension) {
  if (options.precision) require_positive("options: precision", *options.precision);
  if (options.log_evidence) require_finite("options: log_evidence", *options.log_evidence);
  require_count("options: effective_draws", options.effective_draws, 0, limits::entries);
  if (!options.posterior_draws) return;
  const Matrix& draws = *options.posterior_draws;
  require_count("options: the number of posterior_draws", draws.rows(), 100, limits::entries);
  require_size("options: each of posterior_draws", draws.cols(), dimension);
  require_finite("options: posterior_draws", draws);
}

Assessment assess_with_modes(Evaluator& evaluator, const Approximation& q,
                             const std::vector<Mode>& modes, const GapOptions& options,
                             std::uint64_t seed, const StopRequest& must_stop) {
  require_size("assess: each point of q", q.dimension(), evaluator.dimension());
  check_gap_options(options, evaluator.dimension());
  const std::int64_t before = evaluator.evaluations();
  Assessment assessment = Assessor(evaluator, q, modes, options, seed, must_stop).run();
  assessment.gap_evaluations = evaluator.evaluations() - before;
  return assessment;
}

Assessment no_assessment(const std::string& reason) {
  const Estimate none{std::nan(""), 0, "none"};
  return {.elbo = none, .log_evidence = none, .gap = none, .explanation = reason};
}

}  // namespace divfit
