#include "divfit/targets/posterior.hpp"

#include "divfit/core/limits.hpp"
#include "lib/core/checks.hpp"

namespace divfit {
namespace {

using ValueBuffer = autodiff::Scratch<double>;

// A density written on the user's scale, seen from unconstrained coordinates.
class WrittenModel : public Model {
 public:
  using Evaluate = std::function<double(const Parameters&, const double*, double*)>;

  WrittenModel(Parameters parameters, Evaluate evaluate, bool automatic, ModelOptions options)
      : parameters_(std::move(parameters)),
        evaluate_(std::move(evaluate)),
        automatic_(automatic),
        options_(std::move(options)) {
    require_count("Posterior: the dimension", parameters_.dimension(), 1, limits::dimension);
    std::vector<Parameter> reported = parameters_.list();
    for (const Derived& derived : options_.derived) reported.push_back(derived.layout);
    reported_ = Parameters(std::move(reported));
  }

  Index dimension() const override { return parameters_.dimension(); }
  bool thread_safe() const override { return options_.thread_safe; }
  bool automatic_gradient() const override { return automatic_; }
  bool has_prior() const override { return options_.log_prior != nullptr; }
  Index parameter_count() const override { return parameters_.size(); }
  const Parameters* parameters() const override { return &parameters_; }
  std::vector<std::string> names() const override { return reported_.names(); }

  double log_density(const VectorView& point, VectorOut gradient) const override {
    const bool wanted = gradient.size() != 0;
    if (parameters_.unconstrained()) {
      return evaluate_(parameters_, point.data(), wanted ? gradient.data() : nullptr);
    }
    ValueBuffer buffer(2 * parameters_.size());
    double* values = buffer.data();
    double* slopes = wanted ? values + parameters_.size() : nullptr;
    const double log_jacobian = parameters_.write_values(point.data(), values);
    const double value = evaluate_(parameters_, values, slopes);
    if (wanted) parameters_.pull_back(point.data(), values, slopes, gradient.data());
    return value + log_jacobian;
  }

  double log_prior(const VectorView& point) const override {
    if (!has_prior()) return Model::log_prior(point);
    ValueBuffer values(parameters_.size());
    const double log_jacobian = parameters_.write_values(point.data(), values.data());
    return options_.log_prior(Values<double>(parameters_, values.data())) + log_jacobian;
  }

  double log_jacobian(const VectorView& point) const override {
    ValueBuffer values(parameters_.size());
    return parameters_.write_values(point.data(), values.data());
  }

  Vector constrain(const VectorView& point) const override {
    Vector values(reported_.size());
    parameters_.write_values(point.data(), values.data());
    Index first = parameters_.size();
    for (const Derived& derived : options_.derived) {
      const Vector computed = derived.compute(Values<double>(parameters_, values.data()));
      require_size(derived.layout.name, computed.size(), derived.layout.size());
      values.segment(first, computed.size()) = computed;
      first += computed.size();
    }
    return values;
  }

  Unconstrained unconstrain(const VectorView& values) const override {
    if (values.size() != reported_.size()) return parameters_.unconstrain(values);
    return parameters_.unconstrain(values.head(parameters_.size()));
  }

 private:
  Parameters parameters_;
  Parameters reported_;
  Evaluate evaluate_;
  bool automatic_;
  ModelOptions options_;
};

class BatchModel : public WrittenModel {
 public:
  BatchModel(Parameters parameters, Posterior::BatchGradient function, ModelOptions options)
      : WrittenModel(std::move(parameters), nullptr, false, std::move(options)),
        function_(std::move(function)) {}

  bool batched() const override { return true; }

  double log_density(const VectorView& point, VectorOut gradient) const override {
    Vector out(1);
    Eigen::Map<Matrix> row(gradient.data(), 1, gradient.size());
    log_densities(Eigen::Map<const Matrix>(point.data(), 1, point.size()), out, row);
    return out[0];
  }

  void log_densities(const MatrixView& points, VectorOut out, MatrixOut gradients) const override {
    const Parameters& layout = *parameters();
    const Matrix columns = points.transpose();
    Matrix values(layout.size(), points.rows());
    Vector log_jacobians(points.rows());
    for (Index row = 0; row < points.rows(); ++row) {
      log_jacobians[row] = layout.write_values(&columns(0, row), &values(0, row));
    }
    Matrix slopes = Matrix::Zero(points.rows(), layout.size());
    out.setZero();
    function_(Matrix(values.transpose()), out, slopes);
    out += log_jacobians;
    if (gradients.size() == 0) return;
    Vector slope;
    Vector gradient(dimension());
    for (Index row = 0; row < points.rows(); ++row) {
      slope = slopes.row(row);
      layout.pull_back(&columns(0, row), &values(0, row), slope.data(), gradient.data());
      gradients.row(row) = gradient;
    }
  }

 private:
  Posterior::BatchGradient function_;
};

}  // namespace

Derived::Derived(std::string name, std::function<double(const Values<double>&)> scalar)
    : layout(real(std::move(name))),
      compute([scalar = std::move(scalar)](const Values<double>& values) -> Vector {
        return Vector::Constant(1, scalar(values));
      }) {}

Derived::Derived(std::string name, Index size, std::function<Vector(const Values<double>&)> vector)
    : layout(reals(std::move(name), size)), compute(std::move(vector)) {}

Posterior::Posterior(Parameters parameters, Density density, ModelOptions options)
    : model_(std::make_shared<WrittenModel>(std::move(parameters), std::move(density.evaluate),
                                            true, std::move(options))) {}

Posterior Posterior::with_gradient(Parameters parameters, PointGradient function,
                                   ModelOptions options) {
  if (!function) reject("Posterior: function is empty");
  auto evaluate = [function = std::move(function)](const Parameters& layout, const double* values,
                                                   double* gradient) {
    ValueBuffer unwanted(gradient == nullptr ? layout.size() : 0);
    Eigen::Map<Vector> slopes(gradient == nullptr ? unwanted.data() : gradient, layout.size());
    slopes.setZero();
    return function(Eigen::Map<const Vector>(values, layout.size()), slopes);
  };
  return std::make_shared<WrittenModel>(std::move(parameters), std::move(evaluate), false,
                                        std::move(options));
}

Posterior Posterior::with_batch_gradient(Parameters parameters, BatchGradient function,
                                         ModelOptions options) {
  if (!function) reject("Posterior: function is empty");
  return std::make_shared<BatchModel>(std::move(parameters), std::move(function),
                                      std::move(options));
}

double Posterior::log_density(const VectorView& point) const {
  require_size("log_density: point", point.size(), dimension());
  Vector none;
  return model_->log_density(point, none);
}

Vector Posterior::gradient(const VectorView& point) const {
  require_size("gradient: point", point.size(), dimension());
  Vector gradient(dimension());
  model_->log_density(point, gradient);
  return gradient;
}

Vector Posterior::constrain(const VectorView& point) const {
  require_size("constrain: point", point.size(), dimension());
  return model_->constrain(point);
}

Unconstrained Posterior::unconstrain(const VectorView& values) const {
  return model_->unconstrain(values);
}

ModelOptions Posterior::with_prior(ModelOptions options,
                                   std::function<double(const Values<double>&)> log_prior) {
  options.log_prior = std::move(log_prior);
  return options;
}

std::shared_ptr<const Model> Posterior::not_null(std::shared_ptr<const Model> model) {
  if (!model) reject("Posterior: model is null");
  require_count("Posterior: the dimension", model->dimension(), 1, limits::dimension);
  return model;
}

}  // namespace divfit
