#include "solvers/posterior/objective.hpp"

#include <cmath>

#include "divfit/distributions/log_densities.hpp"
#include "lib/numerics/linear_algebra.hpp"
#include "lib/numerics/rows.hpp"

namespace divfit::reverse_kl {
namespace {

// Of a component's draws, the model may reject this share after a step, and twice it at the start.
// Much more, and the gap would count as infinite.
constexpr double rejected_share = 0.004;
constexpr int most_shrinks = 60;

}  // namespace

FixedDrawObjective::FixedDrawObjective(Problem& problem, Candidate start, Noise noise)
    : problem_(problem), noise_(std::move(noise)), centre_(start), best_(std::move(start)) {
  for (ShapePtr& shape : best_.shapes) {
    const Batch& batch = best_batches_.emplace_back(evaluate_accepted(shape));
    if (!batch.has_accepted) return;
    most_rejected_.push_back(std::max(batch.rejected, rejected_share));
  }
  recentre();
}

FixedDrawObjective::Batch FixedDrawObjective::evaluate(const Shape& shape) {
  Batch batch{.points = antithetic_points(shape, noise_.rows)};
  batch.log_p = problem_.log_densities(batch.points, batch.gradients);
  batch.rejected = (batch.log_p.array() == -infinity).select(noise_.weights, 0).sum();
  batch.has_accepted = batch.log_p.maxCoeff() > -infinity;
  return batch;
}

// A mean on the edge of the support has rejected draws at any scale, so it also moves inwards.
FixedDrawObjective::Batch FixedDrawObjective::evaluate_accepted(ShapePtr& shape) {
  for (int shrinks = 0;; ++shrinks) {
    Batch batch = evaluate(*shape);
    if (batch.rejected <= 2 * rejected_share || shrinks == most_shrinks ||
        problem_.budget.exhausted()) {
      return batch;
    }
    Vector shift = Vector::Zero(shape->dimension());
    for (Index i = 0; i < batch.log_p.size(); ++i) {
      if (batch.log_p[i] == -infinity) continue;
      shift += (batch.points.row(i).transpose() - shape->mean()) * noise_.weights[i] /
               (1 - batch.rejected);
    }
    shape = shape->placed(shape->mean() + shift, batch.has_accepted ? 0.6 : 0.25);
  }
}

void FixedDrawObjective::recentre() {
  centre_ = best_;
  centre_log_p_.clear();
  for (const Batch& batch : best_batches_) centre_log_p_.push_back(batch.log_p);
  best_step_ = Vector::Zero(centre_.step_size());
  best_gradient_.resize(centre_.step_size());
  best_cost_ = cost_of(centre_, best_batches_, best_step_, best_gradient_);
}

// Where the model rejects a draw, the centre's own density stands in for it. That pushes q neither
// way, whereas an infinite cost would squeeze q further with every draw added.
FixedDrawObjective::Batch FixedDrawObjective::filled(Batch batch, Index component) const {
  const Candidate alone(centre_.shapes[component]);
  const Vector log_q = alone.at(antithetic_points(alone.front(), noise_.rows)).log_q;
  const double level = accepted_moments(centre_log_p_[component] - log_q, noise_.weights).mean;
  const Shares own = alone.at(batch.points);
  for (Index i = 0; i < batch.log_p.size(); ++i) {
    if (batch.log_p[i] != -infinity) continue;
    batch.log_p[i] = own.log_q[i] + level;
    batch.gradients.row(i) = -own.pulls[0].row(i);
  }
  return batch;
}

double FixedDrawObjective::misfit() const {
  const Batch& batch = best_batches_.front();
  return accepted_moments(batch.log_p - best_.at(batch.points).log_q, noise_.weights).variance;
}

double FixedDrawObjective::operator()(const VectorView& step, VectorOut gradient) {
  if (step == best_step_) {
    gradient = best_gradient_;
    return best_cost_;
  }
  std::optional<Candidate> q = centre_.moved(step);
  if (!q || problem_.budget.exhausted()) return infinity;
  std::vector<Batch> batches;
  for (Index k = 0; k < q->size(); ++k) {
    if (batches.emplace_back(evaluate(*q->shapes[k])).rejected > most_rejected_[k]) return infinity;
  }
  const double cost = cost_of(*q, batches, step, gradient);
  if (cost < best_cost_) {
    best_ = std::move(*q);
    best_batches_ = std::move(batches);
    best_step_ = step;
    best_gradient_ = gradient;
    best_cost_ = cost;
  }
  return cost;
}

double FixedDrawObjective::cost_of(const Candidate& q, const std::vector<Batch>& batches,
                                   const VectorView& step, VectorOut gradient) const {
  gradient.setZero();
  Vector costs(q.size());
  for (Index k = 0; k < q.size(); ++k) {
    costs[k] = batches[k].rejected == 0
                   ? component_cost(q, k, batches[k], step, gradient)
                   : component_cost(q, k, filled(batches[k], k), step, gradient);
  }
  const Vector weights = q.log_weights.array().exp();
  // Taken about the first, so that a large constant in the log density cancels exactly.
  const double cost = costs[0] + weights.dot((costs.array() - costs[0]).matrix());
  for (Index k = 0; k < q.size() && q.size() > 1; ++k) {
    gradient.tail(q.size())[k] += centre_.step_unit(k) * weights[k] * (costs[k] - cost);
  }
  return std::isfinite(cost) && gradient.allFinite() ? cost : infinity;
}

// At a draw of component k, log q = log wₖ + log qₖ − log shareₖ. The mean of log qₖ is known, so
// only the share, which is 1 for a lone Gaussian, needs q's density.
double FixedDrawObjective::component_cost(const Candidate& q, Index component, const Batch& batch,
                                          const VectorView& step, VectorOut gradient) const {
  const Shape& shape = *q.shapes[component];
  const Index pairs = noise_.pairs();
  const double weight = std::exp(q.log_weights[component]);
  const Vector each = weight * noise_.weights;
  const double entropy = shape.log_scale() + 0.5 * shape.dimension() * (1 + log_two_pi);
  double cost = q.log_weights[component] - entropy - noise_.weights.dot(batch.log_p);

  Matrix with_overlap;
  if (q.size() > 1) {
    const Shares at = q.at(batch.points);
    cost -= at.log_shares.col(component).dot(noise_.weights);
    with_overlap = batch.gradients + at.pull() - at.pulls[component];
    for (Index k = 0; k < q.size(); ++k) {
      const Vector parts = each.array() * (at.shares.col(k).array() - (k == component ? 1 : 0));
      const Matrix vectors = parts.asDiagonal() * at.pulls[k];
      const Matrix noise = q.shapes[k]->gather(at.pulls[k]);
      add_slope(q, k, {vectors.colwise().sum(), vectors, noise, parts.sum()}, step, gradient);
      gradient.tail(q.size())[k] += centre_.step_unit(k) * parts.sum();
    }
  }
  const Matrix& rises = q.size() > 1 ? with_overlap : batch.gradients;
  const Matrix odd_part =
      scale_rows(each.head(pairs), rises.bottomRows(pairs) - rises.topRows(pairs));
  add_slope(q, component, {-multiply_at_b(rises, each), odd_part, noise_.rows, weight}, step,
            gradient);
  return cost;
}

void FixedDrawObjective::add_slope(const Candidate& q, Index component, const Slope& slope,
                                   const VectorView& step, VectorOut gradient) const {
  const Shape& from = *centre_.shapes[component];
  gradient.segment(component * from.step_size(), from.step_size()) +=
      centre_.step_unit(component) *
      from.step_gradient(centre_.shape_step(step, component), *q.shapes[component], slope);
}

}  // namespace divfit::reverse_kl
