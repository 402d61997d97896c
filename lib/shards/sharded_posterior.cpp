#include "divfit/shards/sharded_posterior.hpp"

#include "lib/core/checks.hpp"
#include "lib/targets/evaluator.hpp"

namespace divfit {
namespace {

class ShardedModel final : public Model {
 public:
  ShardedModel(Posterior prior, Posterior own, const Ranks& ranks)
      : prior_(std::move(prior)), own_(std::move(own)), ranks_(ranks) {
    require_size("sharded_posterior: a point of the prior", prior_.dimension(), own_.dimension());
  }

  // A whole batch takes one sum. A point that any rank rejects is −inf on all of them.
  void log_densities(const MatrixView& points, VectorOut out, MatrixOut gradients) const override {
    const Index width = gradients.size() > 0 ? dimension() : 0;
    const auto evaluate = [&](const Posterior& part) {
      Evaluator evaluator(part.model());
      Matrix terms(points.rows(), width + 1);
      terms.col(width) = width > 0 ? evaluator.log_densities(points, terms.leftCols(width))
                                   : evaluator.log_densities(points);
      return terms;
    };
    Matrix terms = evaluate(own_);
    // Every rank's term holds the prior, which must count once.
    if (ranks_.rank() > 0) terms -= evaluate(prior_);
    ranks_.sum(Eigen::Map<Vector>(terms.data(), terms.size()));
    out = terms.col(width);
    if (width > 0) gradients = terms.leftCols(width);
  }

  double log_density(const VectorView& point, VectorOut gradient) const override {
    Vector value(1);
    log_densities(point.transpose(), value,
                  Eigen::Map<Matrix>(gradient.data(), 1, gradient.size()));
    return value[0];
  }

  // Sums must come in the same order on every rank; each rank's own part may still use threads.
  bool thread_safe() const override { return false; }
  bool batched() const override { return true; }
  bool has_prior() const override { return true; }
  double log_prior(const VectorView& point) const override { return prior_.log_density(point); }

  Index dimension() const override { return own_.dimension(); }
  std::vector<std::string> names() const override { return own_.names(); }
  Vector constrain(const VectorView& point) const override { return own_.model().constrain(point); }
  Index parameter_count() const override { return own_.model().parameter_count(); }
  Unconstrained unconstrain(const VectorView& values) const override {
    return own_.model().unconstrain(values);
  }
  double log_jacobian(const VectorView& point) const override {
    return own_.model().log_jacobian(point);
  }
  const Parameters* parameters() const override { return own_.model().parameters(); }
  bool automatic_gradient() const override { return own_.model().automatic_gradient(); }

 private:
  Posterior prior_;
  Posterior own_;
  const Ranks& ranks_;
};

}  // namespace

Posterior sharded_posterior(Posterior prior, Posterior own, const Ranks& ranks) {
  return std::make_shared<const ShardedModel>(std::move(prior), std::move(own), ranks);
}

}  // namespace divfit
