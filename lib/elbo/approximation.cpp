#include "lib/elbo/approximation.hpp"

#include <algorithm>
#include <cmath>

#include "divfit/distributions/mixture.hpp"
#include "lib/nodes/sobol.hpp"
#include "lib/sampling/resampling.hpp"

namespace divfit {
namespace {

constexpr std::size_t most_outlines = 16;

// From quartiles, which exist whatever the tails.
Gaussian outline_of(Matrix draws) {
  Vector centre(draws.cols());
  Vector sds(draws.cols());
  const Index count = draws.rows();
  for (Index j = 0; j < draws.cols(); ++j) {
    double* const column = draws.col(j).data();
    std::sort(column, column + count);
    centre[j] = column[count / 2];
    sds[j] = std::max((column[3 * count / 4] - column[count / 4]) / 1.349, 1e-100);
  }
  return Gaussian::diagonal(centre, sds);
}

}  // namespace

Matrix Approximation::draw(Index count, Random& random) const {
  const std::vector<WeightedPart> parts = parts_of(q_);
  Vector weights(parts.size());
  for (Index k = 0; k < weights.size(); ++k) weights[k] = parts[k].weight;
  std::vector<Index> counts(parts.size(), 0);
  for (const Index k : systematic_choices(weights, count, random)) ++counts[k];

  Matrix values(count, dimension());
  Index filled = 0;
  for (std::size_t k = 0; k < parts.size(); filled += counts[k++]) {
    if (counts[k] == 0) continue;
    const Distribution& part = *parts[k].distribution;
    values.middleRows(filled, counts[k]) =
        dynamic_cast<const Gaussian*>(&part)
            ? part.from_unit_cube(sobol_points(counts[k], dimension(), random.bits()))
            : part.draw(counts[k], random);
  }
  return to_coordinates(std::move(values));
}

Vector Approximation::log_densities(const MatrixView& points) const {
  if (user_scale_ == nullptr) return q_.log_densities(points);
  Matrix values = Matrix::Zero(points.rows(), dimension());
  Vector log_jacobians = Vector::Constant(points.rows(), -infinity);
  for (Index row = 0; row < points.rows(); ++row) {
    try {
      const Vector value = user_scale_->constrain(points.row(row).transpose());
      const double log_jacobian = user_scale_->unconstrain(value).log_jacobian;
      if (!std::isfinite(log_jacobian) || !value.head(dimension()).allFinite()) continue;
      log_jacobians[row] = log_jacobian;
      values.row(row) = value.head(dimension());
    } catch (const std::exception&) {
      continue;  // so far out that the value rounds onto its bound
    }
  }
  return (log_jacobians.array() > -infinity)
      .select(q_.log_densities(values) + log_jacobians, -infinity);
}

std::vector<Gaussian> Approximation::outlines(Random& random) const {
  std::vector<WeightedPart> parts = parts_of(q_);
  std::ranges::stable_sort(parts, std::greater{}, &WeightedPart::weight);
  parts.resize(std::min(parts.size(), most_outlines));
  std::vector<Gaussian> outlines;
  for (const WeightedPart& part : parts) {
    const auto* gaussian = dynamic_cast<const Gaussian*>(part.distribution);
    if (gaussian != nullptr && user_scale_ == nullptr) {
      outlines.push_back(*gaussian);
    } else if (Matrix draws = to_coordinates(part.distribution->draw(256, random));
               draws.rows() >= 8) {
      outlines.push_back(outline_of(std::move(draws)));
    }
  }
  return outlines;
}

Matrix Approximation::to_coordinates(Matrix values) const {
  if (user_scale_ == nullptr) return values;
  Index kept = 0;
  for (Index row = 0; row < values.rows(); ++row) {
    try {
      const Vector point = user_scale_->unconstrain(values.row(row).transpose()).point;
      if (point.allFinite()) values.row(kept++) = point;
    } catch (const std::exception&) {
      continue;  // it breaks a constraint; the caller sees how many did
    }
  }
  return values.topRows(kept);
}

}  // namespace divfit
