// Integration of a density in one or two dimensions by the trapezoid rule, whose error falls
// exponentially with the spacing for a smooth density. The lattice grows only where there is mass.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "divfit/distributions/gaussian.hpp"
#include "lib/elbo/assess.hpp"

namespace divfit {

// For each row of points: the log density in column 0, and in any further columns the values of
// functions to average under it.
using Integrand = std::function<Matrix(const MatrixView& points)>;

struct Integral {
  // The log of the total mass, then the mean of each function; and how far the last halving of the
  // spacing moved each.
  Vector values;
  Vector errors;
  Matrix points;
  Vector weights;  // sum to 1
};

// `shapes` say where the mass is: each gets its own lattice, in its own units, and they share the
// density between them. Returns nothing if the integral does not settle.
std::optional<Integral> integrate_on_lattices(const Integrand& integrand,
                                              const std::vector<Gaussian>& shapes, double tolerance,
                                              const StopRequest& must_stop);

}  // namespace divfit
