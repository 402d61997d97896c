// MMD², less the target's term with itself, which no member changes.
#include <cmath>

#include "lib/core/parallel.hpp"
#include "lib/kernels/elementwise.hpp"
#include "lib/kernels/gaussian.hpp"
#include "lib/numerics/operands.hpp"
#include "solvers/families/members.hpp"
#include "solvers/objectives/node_objective.hpp"
#include "solvers/objectives/sketch.hpp"

namespace divfit {
namespace {

// Above this many sites the kernel matrix is not stored, so that memory stays linear.
constexpr Index most_stored_sites = 3000;

class KernelCost final : public MassCost {
 public:
  KernelCost(const Distribution& target, const Mmd& mmd, Effort effort, std::uint64_t seed)
      : mmd_(mmd),
        seed_(seed),
        node_count_(count_nodes(target, mmd, effort)),
        target_(target_points(target, effort)),
        scale_(mmd.gamma() ? mmd_scale(target, *mmd.gamma()) : 1) {
    if (mmd.gamma())
      site_radius_ = 1e-5 * std::min(spread_of(target).sds.minCoeff(), 1 / std::sqrt(*mmd.gamma()));
  }

  Nodes nodes_for(const Distribution& member) const override {
    return own_nodes(member, node_count_, seed_);
  }

  void place(const Nodes& nodes) override {
    sites_.resize(nodes.points.rows(), nodes.points.cols());
    site_of_.resize(nodes.points.rows());
    Index count = 0;
    for (Index i = 0; i < nodes.points.rows(); ++i) {
      const bool is_new =
          count == 0 || (nodes.points.row(i) - sites_.row(count - 1)).norm() >= site_radius_;
      if (is_new) sites_.row(count++) = nodes.points.row(i);
      site_of_[i] = count - 1;
    }
    sites_.conservativeResize(count, Eigen::NoChange);
    embedding_ = smooth(target_.points(), target_.weights());
    gram_.resize(0, 0);
    uses_ = 0;
  }

  double evaluate(const Vector& /*log_masses*/, const Vector& node_masses,
                  Vector& slopes) override {
    const Index count = sites_.rows();
    Vector masses = Vector::Zero(count);
    for (Index i = 0; i < node_masses.size(); ++i) masses[site_of_[i]] += node_masses[i];
    if (++uses_ == 2 && count <= most_stored_sites) {
      gram_.resize(count, count);
      for_each_site(count, [&](Index i) { write_kernel(sites_, i, gram_.col(i)); });
    }
    Vector own(count);
    if (gram_.size() == 0) {
      own = smooth(sites_, masses);
    } else {
      for_each_site(count / 8, [&](Index i) { own[i] = gram_.col(i).dot(masses); });
    }
    const Vector witness = (own - embedding_) * (2 / scale_);
    for (Index i = 0; i < slopes.size(); ++i) slopes[i] = node_masses[i] * witness[site_of_[i]];
    return masses.dot(own - 2 * embedding_) / scale_;
  }

  ObjectiveTraits traits() const override { return {.tolerance = 1e-13, .reaches_zero = false}; }

 private:
  Samples target_points(const Distribution& target, Effort effort) const {
    if (target.kind() == Kind::continuous) return sketch(target, node_count_, seed_);
    const Index count = effort == Effort::fine ? 8192 : 512;
    return target.dimension() == 1 ? merged(target, count) : sketch(target, count, seed_);
  }

  // On the line, nodes must lie closer together than the kernel is wide.
  static Index count_nodes(const Distribution& target, const Mmd& mmd, Effort effort) {
    const bool is_fine = effort == Effort::fine;
    if (target.dimension() > 1) return is_fine ? 1024 : 256;
    const double widths = mmd.gamma() ? spread_of(target).sds[0] * std::sqrt(2 * *mmd.gamma()) : 10;
    return static_cast<Index>(std::clamp(30 * widths, 32.0, is_fine ? 2000.0 : 200.0));
  }

  template <class Body>
  void for_each_site(Index cost_each, const Body& body) const {
    for_blocks(sites_.rows(), 30000 / (cost_each + 1) + 1, [&](Index begin, Index size) {
      for (Index i = begin; i < begin + size; ++i) body(i);
    });
  }

  // The kernel between one site and each row.
  void write_kernel(const Matrix& rows, Index site, VectorOut out) const {
    const Vector point = sites_.row(site);
    if (!mmd_.gamma()) {
      for (Index j = 0; j < rows.rows(); ++j)
        out[j] = mmd_.kernel()(point, rows.row(j).transpose());
      return;
    }
    const Vector whitening = Vector::Constant(point.size(), std::sqrt(2 * *mmd_.gamma()));
    kernels::gaussian_log_densities(points_of(rows), point.data(), whitening.data(), false, 0,
                                    out.data());
    kernels::exp(out.data(), out.size(), 0, out.data());
  }

  // Σ weights[j] k(site, rows[j]) at each site.
  Vector smooth(const Matrix& rows, const Vector& weights) const {
    Vector sums(sites_.rows());
    for_each_site(rows.rows(), [&](Index i) {
      Vector values(rows.rows());
      write_kernel(rows, i, values);
      sums[i] = values.dot(weights);
    });
    return sums;
  }

  const Mmd& mmd_;
  std::uint64_t seed_;
  Index node_count_;
  Samples target_;
  double scale_;
  // Nodes crowd at a pole far more closely than the kernel can tell, and there they share a site.
  double site_radius_ = 0;
  Matrix sites_;
  std::vector<Index> site_of_;
  Vector embedding_;
  Matrix gram_;
  int uses_ = 0;
};

}  // namespace

double mmd_scale(const Distribution& target, double gamma) {
  // For a Gaussian, the mean kernel between two draws is s, and MMD² is at most about s (1 − s).
  double log_mean = 0;
  for (const double sd : spread_of(target).sds) log_mean -= 0.5 * std::log1p(4 * gamma * sd * sd);
  return std::max(-std::exp(log_mean) * std::expm1(log_mean), log_mean > -1 ? 1e-6 : 1e-290);
}

std::unique_ptr<MassCost> kernel_cost(const Distribution& target, const Mmd& mmd, Effort effort,
                                      std::uint64_t seed) {
  return std::make_unique<KernelCost>(target, mmd, effort, seed);
}

}  // namespace divfit
