// The map of one parameter from its unconstrained coordinates u to its values x.
#pragma once

#include "divfit/targets/parameters.hpp"

namespace divfit::transforms {

// Writes x, and returns log |∂x/∂u|.
double constrain(const Parameter& parameter, const double* u, double* x);
// From ∂f/∂x, writes the gradient in u of f plus the log Jacobian.
void pull_back(const Parameter& parameter, const double* u, const double* x, const double* slope,
               double* gradient);
// Writes u. Throws if x breaks the constraint.
void unconstrain(const Parameter& parameter, const double* x, double* u);

}  // namespace divfit::transforms
