#include "divfit/distributions/mixture.hpp"

#include <cmath>

#include "divfit/core/limits.hpp"
#include "divfit/distributions/table.hpp"
#include "lib/core/checks.hpp"
#include "lib/distributions/argument_checks.hpp"
#include "lib/distributions/cumulative.hpp"
#include "lib/kernels/elementwise.hpp"
#include "lib/nodes/panels.hpp"

namespace divfit {
namespace {

// Sends each row to the component that its entry of `choices` falls in. `make(k, rows, within)`
// gives those rows' points, where `within` holds their choices rescaled to (0, 1).
template <class Make>
Matrix route_to_components(const Mixture& mixture, const VectorView& choices, const Make& make) {
  const Cumulative cumulative;
  const Vector& ends = cumulative.sums(mixture.weights());
  std::vector<std::vector<Index>> rows(mixture.size());
  for (Index i = 0; i < choices.size(); ++i) {
    rows[cumulative.pick(mixture.weights(), choices[i])].push_back(i);
  }
  Matrix points(choices.size(), mixture.dimension());
  for (Index k = 0; k < mixture.size(); ++k) {
    if (rows[k].empty()) continue;
    const double start = k == 0 ? 0 : ends[k - 1];
    const Vector within = ((choices(rows[k]).array() - start) / (ends[k] - start)).min(1 - 0x1p-53);
    points(rows[k], Eigen::indexing::all) = make(*mixture.components()[k], rows[k], within);
  }
  return points;
}

}  // namespace

Mixture::Mixture(Numbers weights, std::vector<AnyDistribution> components)
    : components_(std::move(components)) {
  require_count("Mixture: the number of components", std::ssize(components_), 1,
                limits::components);
  require_size("Mixture: weights", weights.values.size(), std::ssize(components_));
  weights_ = checked_probabilities("Mixture: weights", std::move(weights.values));
  for (Index k = 0; k < size(); ++k) {
    const Distribution& component = *components_[k];
    if (component.kind() == Kind::sampled) {
      reject("Mixture: components[{}] is samples, which have no density", k);
    }
    if (component.kind() != kind()) {
      reject(
          "Mixture: components[{}] is {} and components[0] is {}, but all must be discrete or all "
          "continuous",
          k, component.describe(), components_[0]->describe());
    }
    if (component.dimension() != dimension()) {
      reject("Mixture: components[{}] has {} dimensions, but components[0] has {}", k,
             component.dimension(), dimension());
    }
    if (const auto* inner = components_[k].get_if<Mixture>()) {
      nesting_ = std::max(nesting_, inner->nesting_ + 1);
    }
  }
  require_count("Mixture: the depth of nesting", nesting_, 1, limits::nesting);
}

std::vector<WeightedPart> parts_of(const Distribution& distribution) {
  const auto* mixture = dynamic_cast<const Mixture*>(&distribution);
  if (!mixture) return {{1, &distribution}};
  std::vector<WeightedPart> parts;
  for (Index k = 0; k < mixture->size(); ++k) {
    if (mixture->weights()[k] == 0) continue;
    for (const auto [weight, part] : parts_of(*mixture->components()[k])) {
      parts.push_back({weight * mixture->weights()[k], part});
    }
  }
  return parts;
}

std::string Mixture::describe() const {
  constexpr Index most_shown = 8;
  std::string text;
  for (Index k = 0; k < std::min(size(), most_shown); ++k) {
    const std::string inner = components_[k]->describe();
    text += fmt::format("{}{:.6g}*{}", k > 0 ? " + " : "", weights_[k],
                        components_[k].get_if<Mixture>() ? "(" + inner + ")" : inner);
  }
  return size() > most_shown ? fmt::format("{} + … {} in all", text, size()) : text;
}

Bounds Mixture::bounds() const {
  Bounds hull{Vector::Constant(dimension(), infinity), Vector::Constant(dimension(), -infinity)};
  for (const auto& part : parts_of(*this)) {
    const Bounds box = part.distribution->bounds();
    hull = {hull.lower.cwiseMin(box.lower), hull.upper.cwiseMax(box.upper)};
  }
  return hull;
}

Vector Mixture::mean() const {
  Vector sum = Vector::Zero(dimension());
  for (const auto [weight, part] : parts_of(*this)) sum += weight * part->mean();
  return sum;
}

Matrix Mixture::covariance() const {
  require_count("Mixture: the dimension of a dense covariance", dimension(), 1,
                limits::dense_dimension);
  const Vector centre = mean();
  Matrix sum = Matrix::Zero(dimension(), dimension());
  for (const auto [weight, part] : parts_of(*this)) {
    const Vector offset = part->mean() - centre;
    sum += weight * (part->covariance() + offset.lazyProduct(offset.transpose()));
  }
  return sum;
}

Vector Mixture::variances() const {
  const Vector centre = mean();
  Vector sum = Vector::Zero(dimension());
  for (const auto [weight, part] : parts_of(*this)) {
    sum += weight * (part->variances() + (part->mean() - centre).cwiseAbs2());
  }
  return sum;
}

void Mixture::write_log_densities(const MatrixView& points, VectorOut out) const {
  constexpr Index block = 512;
  Matrix terms(std::min(block, points.rows()), size());
  for (Index begin = 0; begin < points.rows(); begin += block) {
    const Index count = std::min(block, points.rows() - begin);
    for (Index k = 0; k < size(); ++k) {
      components_[k]->write_log_densities(points.middleRows(begin, count),
                                          terms.col(k).head(count));
    }
    kernels::mix(terms.data(), count, size(), terms.rows(), weights_.data(), out.data() + begin);
  }
}

double Mixture::cdf(double x) const {
  check_cdf_argument(*this, x);
  double sum = 0;
  double total = 0;
  for (Index k = 0; k < size(); ++k) {
    sum += weights_[k] * components_[k]->cdf(x);
    total += weights_[k];
  }
  return sum / total;
}

Matrix Mixture::draw(Index count, Random& random) const {
  return route_to_components(
      *this, random.uniforms(count, 1).col(0),
      [&](const Distribution& component, const std::vector<Index>& rows, const Vector&) {
        return component.draw(std::ssize(rows), random);
      });
}

Matrix Mixture::from_unit_cube(const MatrixView& uniforms) const {
  return route_to_components(
      *this, uniforms.col(0),
      [&](const Distribution& component, const std::vector<Index>& rows, const Vector& within) {
        Matrix own = uniforms(rows, Eigen::indexing::all);
        own.col(0) = within;
        return component.from_unit_cube(own);
      });
}

Atoms Mixture::atoms() const {
  require_size("Mixture: to list atoms, each point", dimension(), 1);
  std::vector<double> values;
  std::vector<double> masses;
  for (const auto [weight, part] : parts_of(*this)) {
    const Atoms own = part->atoms();
    values.insert(values.end(), own.points.data(), own.points.data() + own.points.size());
    for (const double mass : own.masses) masses.push_back(weight * mass);
  }
  return Table::from_counts(masses).on(values).atoms();
}

std::vector<double> Mixture::landmarks(Index coordinate) const {
  return merged_landmarks({this}, coordinate);
}

}  // namespace divfit
