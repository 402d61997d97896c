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
  // In several dimensions most shares move no moment, and sums skip those that are exactly 0.
  const double least_share = points.cols() < least_sparse_dimension ? 0 : 1e-13;
  // Few enough rows to stay in the cache from one component to the next.
  const Index run = std::max<Index>(256, 4096 / points.cols() / 64 * 64);
  for (Index begin = 0; begin < points.rows(); begin += run) {
    const Index size = std::min(run, points.rows() - begin);
    for (Index k = 0; k < count; ++k)
      components.parts[k]->write_log_densities(points.middleRows(begin, size),
                                               by_part.col(k).segment(begin, size));
    kernels::mix(&by_part(begin, 0), size, count, points.rows(), components.weights.data(),
                 &log_densities[begin], least_share);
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
