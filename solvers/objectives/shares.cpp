#include "solvers/objectives/shares.hpp"

#include <cmath>

#include "divfit/distributions/mixture.hpp"
#include "lib/kernels/elementwise.hpp"
#include "lib/numerics/moments.hpp"

namespace divfit {

Components::Components(const Distribution& distribution) {
  const auto* mixture = dynamic_cast<const Mixture*>(&distribution);
  weights = mixture ? mixture->weights() : Vector::Ones(1);
  for (Index k = 0; k < weights.size(); ++k) {
    parts.push_back(mixture ? &*mixture->components()[k] : &distribution);
  }
}

Shares::Shares(const Components& components, const MatrixView& points)
    : log_densities(points.rows()) {
  const Index count = components.weights.size();
  if (count == 1) {
    components.parts.front()->write_log_densities(points, log_densities);
    return;
  }
  by_part.resize(points.rows(), count);
  for (Index k = 0; k < count; ++k)
    components.parts[k]->write_log_densities(points, by_part.col(k));
  kernels::mix(by_part.data(), points.rows(), count, points.rows(), components.weights.data(),
               log_densities.data());
  // In several dimensions most shares move no moment, and sums skip those that are exactly 0.
  if (points.cols() < least_sparse_dimension) return;
  for (auto shares : by_part.colwise()) {
    const double least = 1e-13 * shares.maxCoeff();
    for (double& share : shares) share *= share > least;
  }
}

void Shares::add_score(const Member& member, const MatrixView& points, const VectorView& pulls,
                       VectorOut gradient) const {
  if (by_part.size() == 0) return member.add_score(0, points, pulls, gradient);
  Vector own(pulls.size());
  for (Index k = 0; k < by_part.cols(); ++k) {
    own = pulls.cwiseProduct(by_part.col(k));
    member.add_score(k, points, own, gradient);
  }
}

Index rows_per_block(Index dimension) { return std::max<Index>(4000, 8 * dimension); }

}  // namespace divfit
