// A computed number, with how it was found and how far off it may be.
#pragma once

#include <iosfwd>
#include <string>

namespace divfit {

struct Estimate {
  double value = 0;
  // A standard error for a random method, a refinement difference for quadrature, 0 when exact.
  double error = 0;
  std::string method;
};

std::ostream& operator<<(std::ostream& out, const Estimate& estimate);

}  // namespace divfit
