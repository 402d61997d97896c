#include "divfit/families/parametric_family.hpp"

#include <algorithm>
#include <cmath>

#include "lib/core/checks.hpp"
#include "lib/nodes/integer_groups.hpp"
#include "lib/nodes/nodes.hpp"
#include "lib/numerics/linear_algebra.hpp"
#include "lib/numerics/moments.hpp"
#include "solvers/families/members.hpp"

namespace divfit {
namespace {

// The value after its unconstrained form (itself, its logarithm or its logit) changes by `change`.
double shifted(Domain domain, double value, double change) {
  if (domain == Domain::real) return value + change;
  const double grown = value * std::exp(change);
  return domain == Domain::positive ? grown : grown / (grown + (1 - value));
}

// The derivative of the value in its unconstrained form; 0 where it cannot move.
double sensitivity(Domain domain, double value) {
  if (domain == Domain::integer) return 0;
  if (domain == Domain::real) return 1;
  return domain == Domain::positive ? value : value * (1 - value);
}

// Σ weights[i] scores.row(i), where a point without weight may lie outside the support.
Vector weigh_scores(const Matrix& scores, const VectorView& weights) {
  Vector sums(scores.cols());
  for (Index j = 0; j < scores.cols(); ++j) sums[j] = weighted_sum(weights, scores.col(j));
  return sums;
}

}  // namespace

ParametricFamily::ParametricFamily(std::string name, Kind kind,
                                   std::vector<FamilyParameter> parameters)
    : name_(std::move(name)), kind_(kind), parameters_(std::move(parameters)) {
  for (const auto& [label, domain, value] : parameters_) {
    if (!value) continue;
    const std::string argument = name_ + ": " + label;
    require_finite(argument, *value);
    if (domain == Domain::positive) require_positive(argument, *value);
    if (domain == Domain::probability) require_probability(argument, *value);
    if (domain == Domain::integer && *value < 0)
      reject("{} is {}, but must not be negative", argument, *value);
  }
}

std::string ParametricFamily::name() const {
  std::vector<std::pair<std::string, std::string>> settings;
  for (const FamilyParameter& parameter : parameters_) {
    if (parameter.held) settings.emplace_back(parameter.name, fmt::format("{}", *parameter.held));
  }
  return spell_family(name_, settings);
}

AnyDistribution ParametricFamily::start(const Distribution& like) const {
  Vector values = guess(like);
  require_size(name_ + ": guess", values.size(), std::ssize(parameters_));
  for (Index j = 0; j < values.size(); ++j) values[j] = held(j).value_or(values[j]);
  return member(values);
}

Index ParametricFamily::parameter_count(const Distribution& /*member*/) const {
  return std::ranges::count(parameters_, std::optional<double>(), &FamilyParameter::held);
}

Chart ParametricFamily::chart(const Distribution& anchor) const {
  const Vector origin = values_of(anchor);
  std::vector<Index> moving;
  for (Index j = 0; j < origin.size(); ++j) {
    if (!held(j) && sensitivity(parameters_[j].domain, origin[j]) > 0) moving.push_back(j);
  }
  const Index size = std::ssize(moving);

  // Each column of `basis` is the change in the unconstrained parameters for one unit of step.
  Matrix basis = Matrix::Identity(size, size);
  if (size > 0) {
    const std::optional<Nodes> groups = integer_groups({&anchor}, 64);
    const Nodes nodes = groups ? *groups : cover({&anchor}, 0, 0);
    const Vector roots = nodes.masses(anchor).cwiseSqrt();
    const Matrix all = scores(origin, nodes.points.col(0));
    Matrix weighted(roots.size(), size);
    Vector ridge(size);
    for (Index j = 0; j < size; ++j) {
      const Domain domain = parameters_[moving[j]].domain;
      const auto column =
          sensitivity(domain, origin[moving[j]]) * all.col(moving[j]).array() * roots.array();
      weighted.col(j) = column.isFinite().select(column, 0);
      // Keeps a step in a logarithm moderate where the density hardly depends on it.
      ridge[j] = domain == Domain::real ? 0 : 0.02;
    }
    Matrix information = multiply_at_b(weighted, weighted);
    information.diagonal() += ridge;
    if (const auto lower = cholesky(information)) basis = invert_lower(*lower).transpose();
  }

  return {
      size, [this, origin, moving, basis](const VectorView& step) {
        Vector values = origin;
        Matrix rates = Matrix::Zero(basis.cols(), origin.size());
        for (Index j = 0; j < basis.rows(); ++j) {
          const Domain domain = parameters_[moving[j]].domain;
          const double change = basis.row(j).dot(step);
          if (change != 0) values[moving[j]] = shifted(domain, origin[moving[j]], change);
          rates.col(moving[j]) = sensitivity(domain, values[moving[j]]) * basis.row(j);
        }
        return Member{
            member(values), [this, values, rates](Index, const MatrixView& points,
                                                  const VectorView& weights, VectorOut gradient) {
              if (rates.rows() == 0) return;
              gradient += rates.lazyProduct(weigh_scores(scores(values, points.col(0)), weights));
            }};
      }};
}

}  // namespace divfit
