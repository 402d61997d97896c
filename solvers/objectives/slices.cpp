#include "solvers/objectives/slices.hpp"

#include <cmath>
#include <numbers>

#include "divfit/core/limits.hpp"
#include "divfit/distributions/gaussian.hpp"
#include "divfit/distributions/log_densities.hpp"
#include "lib/core/parallel.hpp"
#include "lib/nodes/sobol.hpp"
#include "lib/numerics/linear_algebra.hpp"
#include "lib/transport/line_transport.hpp"
#include "solvers/families/members.hpp"
#include "solvers/objectives/gaussian_pull.hpp"
#include "solvers/objectives/histogram_transport.hpp"
#include "solvers/objectives/sketch.hpp"

namespace divfit {
namespace {

// The mean of the quantile function between each two neighbouring `levels`.
Vector band_means(const SortedAtoms& atoms, const Vector& levels) {
  const Index count = atoms.values.size();
  const auto mass = [&](Index i) {
    return atoms.masses.size() > 0 ? atoms.masses[i] : 1.0 / count;
  };
  Vector means = Vector::Zero(levels.size() - 1);
  Index atom = 0;
  double atom_end = mass(0);
  for (Index band = 0; band < means.size(); ++band) {
    double from = levels[band];
    for (; atom_end < levels[band + 1] && atom + 1 < count; atom_end += mass(++atom)) {
      means[band] += (atom_end - std::exchange(from, atom_end)) * atoms.values[atom];
    }
    means[band] += (levels[band + 1] - from) * atoms.values[atom];
    means[band] /= levels[band + 1] - levels[band];
  }
  return means;
}

// Both sides' quantile functions are averaged over the same bands, which narrow in the tails.
class SlicedGaussian final : public Objective {
 public:
  SlicedGaussian(const Distribution& target, double order, Effort effort, std::uint64_t seed)
      : ground_{order} {
    const bool is_fine = effort == Effort::fine;
    const Index bands = is_fine ? 256 : 32;
    const Vector levels =
        Vector::LinSpaced(bands + 1, 0, std::numbers::pi).unaryExpr([](double angle) {
          return (1 - std::cos(angle)) / 2;
        });
    const Vector heights = levels.unaryExpr([](double level) {
      return std::exp(normal_log_density(standard_normal_quantile(level), 0.0, 1.0));
    });
    widths_ = levels.tail(bands) - levels.head(bands);
    scores_ = (heights.head(bands) - heights.tail(bands)).cwiseQuotient(widths_);

    const Index dimension = target.dimension();
    const Index slices =
        std::min<Index>(dimension * dimension * (is_fine ? 16 : 2), is_fine ? 1024 : 256);
    const Spread spread = spread_of(target);
    centre_ = spread.centre;
    directions_ =
        even_directions(dimension, slices, seed) * (std::sqrt(dimension) / spread.sds.stableNorm());
    if (const auto* gaussian = dynamic_cast<const Gaussian*>(&target)) {
      quantiles_ = multiply(
          scores_, multiply_at_b(gaussian->cholesky_factor(), directions_).colwise().norm());
      return;
    }
    const Samples points = sketch(target,
                                  !is_fine                            ? 1024
                                  : target.kind() == Kind::continuous ? 16384
                                                                      : limits::entries,
                                  seed);
    const Matrix centred = points.points().rowwise() - centre_.transpose();
    quantiles_.resize(bands, slices);
    for_blocks(slices, 8, [&](Index begin, Index size) {
      const Matrix shadows = multiply(centred, directions_.middleCols(begin, size));
      for (Index s = 0; s < size; ++s) {
        const SortedAtoms atoms = sort_atoms(
            shadows.col(s), points.weights().head(points.is_weighted() ? points.size() : 0));
        quantiles_.col(begin + s) = band_means(atoms, levels);
      }
    });
  }

  double evaluate(const Member& member, VectorOut gradient) override {
    const auto& q = member.distribution.as<Gaussian>();
    const Matrix lower = q.cholesky_factor();
    const Matrix whitened = multiply_at_b(lower, directions_);
    const Vector means = multiply_at_b(directions_, q.mean() - centre_);
    const Index slices = means.size();
    Vector by_mean = Vector::Zero(slices);
    Vector by_variance = Vector::Zero(slices);
    const double cost = sum_blocks(slices, 64, [&](Index begin, Index size) {
      double sum = 0;
      for (Index s = begin; s < begin + size; ++s) {
        const double sd = whitened.col(s).norm();
        for (Index band = 0; band < widths_.size(); ++band) {
          const double gap = means[s] + sd * scores_[band] - quantiles_(band, s);
          const double pull = widths_[band] * ground_.signed_power(gap);
          sum += pull * gap;
          by_mean[s] += pull;
          by_variance[s] += pull * scores_[band];
        }
        by_variance[s] /= 2 * sd;
      }
      return sum;
    });
    const double factor = ground_.order / slices;
    add_pull(member, 0, q.mean(), lower,
             {0, factor * multiply(whitened, by_mean),
              factor * multiply_a_bt(whitened * by_variance.asDiagonal(), whitened)},
             gradient);
    return cost / slices;
  }

  ObjectiveTraits traits() const override {
    return {.tolerance = 1e-10, .has_kinks = ground_.order < 2};
  }

 private:
  GroundCost ground_;
  Vector centre_;
  Matrix directions_;
  Vector widths_;
  Vector scores_;
  Matrix quantiles_;
};

}  // namespace

Matrix even_directions(Index dimension, Index count, std::uint64_t seed) {
  if (dimension == 1) return Matrix::Ones(1, 1);
  if (dimension == 2) {
    Matrix directions(2, count);
    for (Index s = 0; s < count; ++s) {
      const double angle = std::numbers::pi * (s + 0.5) / count;
      directions.col(s) << std::cos(angle), std::sin(angle);
    }
    return directions;
  }
  Matrix directions = standard_normal_quantiles(sobol_points(count, dimension, seed)).transpose();
  directions.colwise().normalize();
  return directions;
}

std::unique_ptr<Objective> sliced_gaussian_objective(const Distribution& target, double order,
                                                     Effort effort, std::uint64_t seed) {
  return std::make_unique<SlicedGaussian>(target, order, effort, seed);
}

}  // namespace divfit
