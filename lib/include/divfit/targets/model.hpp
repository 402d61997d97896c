// An unnormalised log density over unconstrained coordinates, with the map to the user's scale.
// Posterior builds one from C++; a compiled Stan program is another.
#pragma once

#include <string>
#include <vector>

#include "divfit/core/arrays.hpp"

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

  // One name for each value on the user's scale, such as "eta[3]".
  virtual std::vector<std::string> names() const = 0;
  virtual Vector constrain(const VectorView& point) const = 0;
};

}  // namespace divfit
