// An unnormalised log density over unconstrained coordinates, with the map to the user's scale.
// Posterior builds one from C++; a compiled Stan program is another.
#pragma once

#include <string>
#include <vector>

#include "divfit/core/arrays.hpp"
#include "divfit/targets/parameters.hpp"

namespace divfit {

class Model {
 public:
  virtual ~Model() = default;

  virtual Index dimension() const = 0;
  // Includes the Jacobian of the constraints. Writes the gradient unless that is empty. May throw,
  // or return NaN, at a point that it cannot evaluate.
  virtual double log_density(const VectorView& point, VectorOut gradient) const = 0;
  // Whether several threads may call at once.
  virtual bool thread_safe() const = 0;

  // One name for each value on the user's scale, such as "eta[3]": the parameters, then any
  // quantities derived from them.
  virtual std::vector<std::string> names() const = 0;
  virtual Vector constrain(const VectorView& point) const = 0;

  // The rest is optional.

  // How many of the values are parameters. The fallback is dimension().
  virtual Index parameter_count() const;
  // The inverse of constrain, from the parameters' values; derived ones after them are ignored.
  // The fallback is the identity, and throws if constrain does not agree with that.
  virtual Unconstrained unconstrain(const VectorView& values) const;
  // The log Jacobian of constrain. The fallback goes there and back.
  virtual double log_jacobian(const VectorView& point) const;
  // The names and transforms as plain data, or null if only the model knows them.
  virtual const Parameters* parameters() const { return nullptr; }

  // Whether the prior is given apart. If so, log_prior includes the Jacobian, and the log
  // likelihood is log_density less log_prior.
  virtual bool has_prior() const { return false; }
  virtual double log_prior(const VectorView& point) const;

  // Whether log_densities is faster than a call for each row. `gradients` may be empty.
  virtual bool batched() const { return false; }
  virtual void log_densities(const MatrixView& points, VectorOut out, MatrixOut gradients) const;

  // Whether the gradient comes from automatic differentiation. If not, a fit checks it first.
  virtual bool automatic_gradient() const { return false; }
};

}  // namespace divfit
