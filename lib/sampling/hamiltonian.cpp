#include "lib/sampling/hamiltonian.hpp"

#include <algorithm>
#include <cmath>

#include "lib/numerics/linear_algebra.hpp"
#include "lib/numerics/rows.hpp"
#include "lib/sampling/resampling.hpp"

namespace divfit {

Particles Particles::select(const std::vector<Index>& rows) const {
  return {take_rows(points, rows),
          take_rows(log_target, rows),
          take_rows(target_gradients, rows),
          take_rows(log_proposal, rows),
          take_rows(proposal_gradients, rows),
          take_rows(shares, rows)};
}

HamiltonianMoves::HamiltonianMoves(Evaluator& evaluator, const Proposal& proposal)
    : evaluator_(evaluator),
      proposal_(proposal),
      step_size_(std::pow(evaluator.dimension(), -0.25)) {
  for (const TComponent& component : proposal) {
    const Gaussian& shape = component.shape;
    if (shape.form() == Gaussian::Form::full) {
      metrics_.push_back(Whitening::dense(shape.mean(), shape.factor()));
      inverse_metrics_.push_back(Whitening::dense(shape.mean(), invert_lower(shape.factor())));
    } else {
      metrics_.push_back(Whitening::diagonal(shape.mean(), shape.sds()));
      inverse_metrics_.push_back(Whitening::diagonal(shape.mean(), shape.sds().cwiseInverse()));
    }
  }
}

Particles HamiltonianMoves::evaluate(Matrix points) const {
  Particles at{std::move(points)};
  at.target_gradients.resizeLike(at.points);
  at.log_target = evaluator_.log_densities(at.points, at.target_gradients);
  auto [log_proposal, shares] = membership(proposal_, at.points);
  at.proposal_gradients.setZero(at.points.rows(), at.points.cols());
  for (Index k = 0; k < shares.cols(); ++k) {
    const double degrees = proposal_[k].degrees;
    Matrix z = proposal_[k].shape.to_standard(at.points);
    const Vector pulls = shares.col(k).array() * (degrees + z.cols()) /
                         (degrees + z.rowwise().squaredNorm().array());
    z.array().colwise() *= pulls.array();
    at.proposal_gradients -= inverse_metrics_[k].whiten_gradients(z);
  }
  at.log_proposal = std::move(log_proposal);
  at.shares = std::move(shares);
  return at;
}

void HamiltonianMoves::move(Particles& particles, double beta, Random& random) {
  constexpr int leapfrog_steps = 6;
  const Index count = particles.points.rows();
  std::vector<Index> chosen(count);
  std::vector<std::vector<Index>> members(proposal_.size());
  Vector steps(count);
  for (Index i = 0; i < count; ++i) {
    chosen[i] = systematic_choices(particles.shares.row(i).transpose(), 1, random).front();
    members[chosen[i]].push_back(i);
    // Varied, so that particles in tight corners move too.
    steps[i] = step_size_ * std::exp(0.4 - 1.6 * random.uniform());
  }
  const auto kick = [&](const Particles& at) -> Matrix {
    const Matrix gradients = beta * at.target_gradients + (1 - beta) * at.proposal_gradients;
    return (0.5 * steps).asDiagonal() *
           by_component(members, gradients, &Whitening::whiten_gradients);
  };
  // The choice of a metric depends on the place, so its probability is part of the energy.
  const auto log_joint = [&](const Particles& at, const Matrix& momenta) {
    Vector logs =
        beta * at.log_target + (1 - beta) * at.log_proposal - 0.5 * momenta.rowwise().squaredNorm();
    for (Index i = 0; i < count; ++i) logs[i] += std::log(at.shares(i, chosen[i]));
    return logs;
  };

  Matrix momenta = random.normals(count, particles.points.cols());
  Vector log_acceptance = -log_joint(particles, momenta);
  Particles moved = particles;
  Matrix half_kick = kick(moved);
  for (int step = 0; step < leapfrog_steps; ++step) {
    momenta += half_kick;
    Matrix points =
        moved.points + steps.asDiagonal() * by_component(members, momenta, &Whitening::steps);
    const Vector sizes = points.cwiseAbs().rowwise().sum();
    for (Index i = 0; i < count; ++i) {
      if (sizes[i] < 1e100) continue;
      points.row(i) = particles.points.row(i);
      log_acceptance[i] = -infinity;
    }
    moved = evaluate(std::move(points));
    half_kick = kick(moved);
    momenta += half_kick;
  }
  log_acceptance += log_joint(moved, momenta);

  Index accepted = 0;
  for (Index i = 0; i < count; ++i) {
    if (!(std::log(random.uniform()) < log_acceptance[i])) continue;
    ++accepted;
    particles.points.row(i) = moved.points.row(i);
    particles.log_target[i] = moved.log_target[i];
    particles.target_gradients.row(i) = moved.target_gradients.row(i);
    particles.log_proposal[i] = moved.log_proposal[i];
    particles.proposal_gradients.row(i) = moved.proposal_gradients.row(i);
    particles.shares.row(i) = moved.shares.row(i);
  }
  step_size_ *= std::exp(1.5 * (static_cast<double>(accepted) / count - 0.75));
}

Matrix HamiltonianMoves::by_component(const std::vector<std::vector<Index>>& members,
                                      const Matrix& rows,
                                      Matrix (Whitening::*map)(const MatrixView&) const) const {
  Matrix mapped(rows.rows(), rows.cols());
  for (std::size_t k = 0; k < members.size(); ++k) {
    if (members[k].empty()) continue;
    const Matrix part = (metrics_[k].*map)(take_rows(rows, members[k]));
    for (Index j = 0; j < rows.cols(); ++j) {
      for (Index i = 0; i < part.rows(); ++i) mapped(members[k][i], j) = part(i, j);
    }
  }
  return mapped;
}

}  // namespace divfit
