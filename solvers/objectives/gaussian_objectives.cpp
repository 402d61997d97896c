#include "solvers/objectives/gaussian_objectives.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "divfit/core/limits.hpp"
#include "divfit/distributions/gaussian.hpp"
#include "divfit/distributions/mixture.hpp"
#include "divfit/divergences/alpha_divergence.hpp"
#include "divfit/divergences/wasserstein.hpp"
#include "lib/core/parallel.hpp"
#include "lib/distributions/gaussian_parts.hpp"
#include "lib/kernels/elementwise.hpp"
#include "lib/numerics/linear_algebra.hpp"
#include "lib/numerics/moments.hpp"
#include "solvers/families/members.hpp"
#include "solvers/objectives/gaussian_pull.hpp"
#include "solvers/objectives/node_objective.hpp"
#include "solvers/objectives/shares.hpp"
#include "solvers/objectives/sketch.hpp"
#include "solvers/objectives/slices.hpp"

namespace divfit {
namespace {

// log(∫ p^α q^(1−α)) / (α(α − 1)), which for α = 1 needs only the target's moments.
class GaussianAlpha final : public Objective {
 public:
  GaussianAlpha(const Distribution& target, double order)
      : order_(order), mean_(target.mean()), covariance_(target.covariance()) {}

  double evaluate(const Member& member, VectorOut gradient) override {
    const auto& q = member.distribution.as<Gaussian>();
    const Matrix lower = q.cholesky_factor();
    const Matrix whitening = invert_lower(lower);
    const auto [ratios, axes] = symmetric_spectrum(sandwich(whitening, covariance_));
    const Vector offset = multiply_at_b(axes, multiply(whitening, mean_ - q.mean()));
    const Vector blends = order_ + (1 - order_) * ratios.array();
    if (blends.minCoeff() <= 0) return infinity;
    const Vector drift = offset.cwiseQuotient(blends);

    double cost = 0.5 * offset.dot(drift) + (order_ == 1 ? 0.5 * q.log_determinant() : 0);
    for (const double ratio : ratios) cost += 0.5 * spread_cost(ratio);
    Matrix by_covariance = -0.5 * order_ * multiply_a_bt(drift, drift);
    by_covariance.diagonal().array() += 0.5 * (1 - ratios.array()) / blends.array();
    add_pull(member, 0, q.mean(), lower, {0, -multiply(axes, drift), sandwich(axes, by_covariance)},
             gradient);
    return cost;
  }

  ObjectiveTraits traits() const override {
    return {.tolerance = 1e-13, .reaches_zero = order_ != 1};
  }

 private:
  double spread_cost(double ratio) const {
    if (order_ == 1) return ratio;
    if (order_ == 0) return 1 / ratio - 1 + std::log(ratio);
    return (std::log1p((1 - order_) * (ratio - 1)) - (1 - order_) * std::log(ratio)) /
           (order_ * (1 - order_));
  }

  double order_;
  Vector mean_;
  Matrix covariance_;
};

// W2² = ‖Δmean‖² + tr Σp + tr Σq − 2 tr √(Lᵀ Σp L), in units of the target's spread.
class GaussianTransport final : public Objective {
 public:
  explicit GaussianTransport(const Gaussian& target)
      : scale_(target.sds().stableNorm()),
        mean_(target.mean()),
        root_(target.cholesky_factor() / scale_) {}

  double evaluate(const Member& member, VectorOut gradient) override {
    const auto& q = member.distribution.as<Gaussian>();
    const Matrix lower = q.cholesky_factor();
    const Matrix own = lower / scale_;
    const Matrix crossed = multiply_at_b(own, root_);
    const auto [values, axes] = symmetric_spectrum(multiply_a_bt(crossed, crossed));
    const Vector roots = values.cwiseMax(0).cwiseSqrt();
    const Vector offset = (q.mean() - mean_) / scale_;
    add_pull(member, 0, q.mean(), lower,
             {0, 2 * multiply_at_b(own, offset),
              multiply_at_b(own, own) - sandwich(axes, roots.asDiagonal())},
             gradient);
    return offset.squaredNorm() + root_.squaredNorm() + own.squaredNorm() - 2 * roots.sum();
  }

  ObjectiveTraits traits() const override { return {}; }

 private:
  double scale_;
  Vector mean_;
  Matrix root_;
};

// Gaussians of one covariance, centred on weighted points. Samples are such a cloud with none.
struct Cloud {
  Samples centres;
  double weight;
  Matrix covariance;
};

std::vector<Cloud> clouds_of(const Distribution& gaussians) {
  std::vector<Cloud> clouds;
  for (const auto [weight, part] : parts_of(gaussians)) {
    clouds.push_back({Samples(part->mean().transpose()), weight, part->covariance()});
  }
  return clouds;
}

// The mean kernel between two Gaussians is a Gaussian density of the difference of their means.
class GaussianKernel final : public Objective {
 public:
  GaussianKernel(std::vector<Cloud> target, double gamma, double scale)
      : target_(std::move(target)), gamma_(gamma), scale_(scale) {}

  double evaluate(const Member& member, VectorOut gradient) override {
    const Components components(member.distribution);
    const std::vector<Cloud> own = clouds_of(member.distribution);
    double cost = 0;
    for (Index k = 0; k < components.weights.size(); ++k) {
      const auto& part = member_as<Gaussian>(*components.parts[k]);
      const Index dimension = part.dimension();
      const Matrix lower = part.cholesky_factor();
      const double factor = 2 * components.weights[k] / scale_;
      GaussianPull pull{0, Vector::Zero(dimension), Matrix::Zero(dimension, dimension)};
      for (const Cloud& cloud : own) cost += 0.5 * add_cloud(part, lower, cloud, factor, pull);
      for (const Cloud& cloud : target_) cost += add_cloud(part, lower, cloud, -factor, pull);
      add_pull(member, k, part.mean(), lower, pull, gradient);
    }
    return cost;
  }

  // In many dimensions the kernel hardly sees the covariance, so its last digits come very slowly.
  ObjectiveTraits traits() const override {
    const double size = std::clamp(target_.front().centres.dimension() / 4.0, 1.0, 25.0);
    return {.tolerance = 1e-13 * std::pow(size, 4), .reaches_zero = false};
  }

 private:
  // Adds the derivatives of factor × the mean kernel between part and cloud, and returns that.
  double add_cloud(const Gaussian& part, const Matrix& lower, const Cloud& cloud, double factor,
                   GaussianPull& pull) const {
    Matrix spread = part.covariance() + cloud.covariance;
    spread.diagonal().array() += 0.5 / gamma_;
    const Vector mean = part.mean();
    const Gaussian blurred = Gaussian::full(mean, spread);
    const double log_scale = 0.5 * part.dimension() * std::log(std::numbers::pi / gamma_);
    const MomentSums sums =
        sum_blocks(cloud.centres.size(), rows_per_block(mean.size()), [&](Index begin, Index size) {
          const auto points = cloud.centres.points().middleRows(begin, size);
          Vector values(size);
          blurred.write_log_densities(points, values);
          kernels::exp(values.data(), size, log_scale, values.data());
          values.array() *= cloud.centres.weights().segment(begin, size).array();
          return moment_sums(points, values, mean, true);
        });
    const double weight = factor * cloud.weight;
    const Matrix carried = multiply(blurred.whitening(), lower).transpose();
    Matrix excess = sandwich(blurred.whitening(), sums.second);
    excess.diagonal().array() -= sums.total;
    pull.log_weight += weight * sums.total;
    pull.mean += weight * multiply(carried, multiply(blurred.whitening(), sums.first));
    pull.covariance += 0.5 * weight * sandwich(carried, excess);
    return weight * sums.total;
  }

  std::vector<Cloud> target_;
  double gamma_;
  double scale_;
};

std::vector<Cloud> target_clouds(const Distribution& target, Effort effort, std::uint64_t seed) {
  if (is_made_of_gaussians(target)) return clouds_of(target);
  const Index fine_count = target.kind() == Kind::continuous ? 16384 : limits::entries;
  return {{sketch(target, effort == Effort::fine ? fine_count : 1024, seed), 1,
           Matrix::Zero(target.dimension(), target.dimension())}};
}

}  // namespace

std::unique_ptr<Objective> gaussian_objective(const Distribution& target,
                                              const Divergence& divergence,
                                              const Distribution& example, Effort effort,
                                              std::uint64_t seed) {
  if (!is_made_of_gaussians(example)) return nullptr;
  if (const auto* mmd = dynamic_cast<const Mmd*>(&divergence); mmd && mmd->gamma()) {
    return std::make_unique<GaussianKernel>(target_clouds(target, effort, seed), *mmd->gamma(),
                                            mmd_scale(target, *mmd->gamma()));
  }
  const bool is_single = dynamic_cast<const Gaussian*>(&example) != nullptr;
  const auto* gaussian = dynamic_cast<const Gaussian*>(&target);
  const auto* alpha = dynamic_cast<const AlphaDivergence*>(&divergence);
  if (is_single && alpha && (gaussian || (alpha->order() == 1 && target.variances().allFinite()))) {
    return std::make_unique<GaussianAlpha>(target, alpha->order());
  }
  const auto* wasserstein = dynamic_cast<const Wasserstein*>(&divergence);
  if (is_single && gaussian && wasserstein && wasserstein->order() == 2)
    return std::make_unique<GaussianTransport>(*gaussian);
  if (!wasserstein || target.dimension() == 1) return nullptr;
  const auto sliced = is_single ? sliced_gaussian_objective : sliced_mixture_objective;
  return sliced(target, Slices(target, example, effort, seed), wasserstein->order(), effort);
}

}  // namespace divfit
