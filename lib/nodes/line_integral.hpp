// Adaptive Gauss–Kronrod quadrature of a function that is not negative, in batches. Towards
// infinity and towards a singular edge it works in the logarithm of the distance, and extrapolates
// the last stretch; a tail that does not decay makes the integral +inf.
#pragma once

#include <functional>
#include <vector>

#include "divfit/distributions/distribution.hpp"

namespace divfit {

// A point beside which the function may follow a power law.
struct SingularEdge {
  double at;
  double side;     // +1 if the power law lies above it, −1 if below
  double nearest;  // the least distance at which the function can be trusted; a power of two

  // The least stretch beside it that is taken as one power law.
  double zone() const { return 0x1p14 * nearest; }
};

struct Line {
  std::vector<double> marks;  // ascending; the function is smooth between neighbours
  bool open_below = false;    // whether the line goes on past the marks
  bool open_above = false;
  std::vector<SingularEdge> edges;
};

// The line on which continuous, one-dimensional distributions have their mass.
Line line_under(const std::vector<const Distribution*>& distributions);

// Adds a mark wherever `signed_gap` changes sign, since its absolute value has a kink there.
void mark_crossings(Line& line, const std::function<double(double)>& signed_gap);

// values[i] = exp(log_weights[i]) g(x[i]). May be called from several threads at once.
using LineIntegrand =
    std::function<void(const VectorView& x, const VectorView& log_weights, VectorOut values)>;

// `noise` gives the error that the integrand itself leaves in an integral of some size.
Estimate integrate_line(const Line& line, const LineIntegrand& integrand,
                        const std::function<double(double)>& noise = {});

}  // namespace divfit
