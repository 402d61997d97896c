// An unnormalised log density with named parameters: the target of variational inference. Write it
// on the parameters' own scale; transforms and Jacobians are added. A Posterior is cheap to copy.
#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "divfit/autodiff/forward.hpp"
#include "divfit/autodiff/reverse.hpp"
#include "divfit/targets/densities.hpp"
#include "divfit/targets/model.hpp"
#include "divfit/targets/values.hpp"

namespace divfit {

// A quantity computed from the parameters, which then appears in summaries and draws.
struct Derived {
  Derived(std::string name, std::function<double(const Values<double>&)> scalar);
  Derived(std::string name, Index size, std::function<Vector(const Values<double>&)> vector);

  Parameter layout;
  std::function<Vector(const Values<double>&)> compute;
};

enum class Differentiation {
  automatic,  // forward if one pass is enough, else reverse
  forward,    // Ceres' Jets: a pass for every four values
  reverse,    // a tape: one pass, and one back
};

struct ModelOptions {
  // Set this only if several threads may run the model's functions at once.
  bool thread_safe = false;
  std::vector<Derived> derived;
  // With a hand-written gradient: the part of the log density that is the prior, so that the
  // ELBO's two terms can be reported.
  std::function<double(const Values<double>&)> log_prior;
  Differentiation differentiation = Differentiation::automatic;
};

template <class Function>
concept ModelFunction = std::invocable<const Function&, const Values<double>&>;

class Posterior {
 public:
  // Returns the log density at `values`, and writes its gradient, which starts as zeros.
  using PointGradient = std::function<double(const VectorView& values, VectorOut gradient)>;
  // The same for each row.
  using BatchGradient =
      std::function<void(const MatrixView& values, VectorOut log_densities, MatrixOut gradients)>;

  // From one generic function, `[](const auto& z) { return … z.scalar("mu") …; }`.
  template <ModelFunction Joint>
  Posterior(Parameters parameters, Joint log_joint, const ModelOptions& options = {})
      : Posterior(std::move(parameters),
                  differentiate(std::move(log_joint), options.differentiation), options) {}

  // From two, whose sum is the log density.
  template <ModelFunction Prior, ModelFunction Likelihood>
  Posterior(Parameters parameters, Prior log_prior, Likelihood log_likelihood,
            ModelOptions options = {})
      : Posterior(
            std::move(parameters),
            [log_prior, log_likelihood = std::move(log_likelihood)](const auto& z) {
              return log_prior(z) + log_likelihood(z);
            },
            with_prior(std::move(options), log_prior)) {}

  // From a hand-written gradient, which a fit checks against finite differences at its start.
  static Posterior with_gradient(Parameters parameters, PointGradient function,
                                 ModelOptions options = {});
  static Posterior with_batch_gradient(Parameters parameters, BatchGradient function,
                                       ModelOptions options = {});

  template <std::derived_from<Model> Kind>
  Posterior(std::shared_ptr<Kind> model) : model_(not_null(std::move(model))) {}

  const Model& model() const { return *model_; }

  Index dimension() const { return model_->dimension(); }
  std::vector<std::string> names() const { return model_->names(); }

  // At a point in unconstrained coordinates, with the Jacobian. The model's exceptions pass
  // through.
  double log_density(const VectorView& point) const;
  Vector gradient(const VectorView& point) const;
  // To the user's scale, in the order of names(), and back.
  Vector constrain(const VectorView& point) const;
  Unconstrained unconstrain(const VectorView& values) const;

 private:
  // The log density at the parameters' values, with its gradient unless that is null.
  struct Density {
    std::function<double(const Parameters&, const double* values, double* gradient)> evaluate;
  };

  Posterior(Parameters parameters, Density density, ModelOptions options);

  template <class Joint>
  static Density differentiate(Joint log_joint, Differentiation mode) {
    return {[log_joint = std::move(log_joint), mode](
                const Parameters& parameters, const double* values, double* gradient) -> double {
      const auto at = [&]<class T>(const T* inputs) {
        return T(log_joint(Values<T>(parameters, inputs)));
      };
      if (gradient == nullptr) return at(values);
      const Index size = parameters.size();
      const bool forward = mode == Differentiation::automatic ? size <= autodiff::jet_width
                                                              : mode == Differentiation::forward;
      return forward ? autodiff::forward_gradient(at, values, size, gradient)
                     : autodiff::reverse_gradient(at, values, size, gradient);
    }};
  }

  static ModelOptions with_prior(ModelOptions options,
                                 std::function<double(const Values<double>&)> log_prior);
  static std::shared_ptr<const Model> not_null(std::shared_ptr<const Model> model);

  std::shared_ptr<const Model> model_;
};

}  // namespace divfit
