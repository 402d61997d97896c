#include "divfit/targets/model.hpp"

#include "lib/core/checks.hpp"

namespace divfit {

Index Model::parameter_count() const { return dimension(); }

Unconstrained Model::unconstrain(const VectorView& values) const {
  require_count("unconstrain: the number of values", values.size(), dimension(), names().size());
  Vector point = values.head(dimension());
  const Vector again = constrain(point);
  if (again.size() < point.size() || again.head(point.size()) != point) {
    reject("unconstrain: this model transforms its parameters, but does not override unconstrain");
  }
  return {std::move(point), 0};
}

double Model::log_jacobian(const VectorView& point) const {
  return unconstrain(constrain(point)).log_jacobian;
}

double Model::log_prior(const VectorView& /*point*/) const {
  reject("log_prior: this model does not give its prior apart");
}

void Model::log_densities(const MatrixView& points, VectorOut out, MatrixOut gradients) const {
  Vector gradient(gradients.size() == 0 ? 0 : dimension());
  for (Index row = 0; row < points.rows(); ++row) {
    out[row] = log_density(points.row(row).transpose(), gradient);
    if (gradient.size() != 0) gradients.row(row) = gradient;
  }
}

}  // namespace divfit
