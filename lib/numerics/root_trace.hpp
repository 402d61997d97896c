// The trace of a matrix's square root, without its eigenvalues.
#pragma once

#include "divfit/core/arrays.hpp"

namespace divfit {

struct RootTrace {
  double value = 0;
  // Eigenvalues that are lost in rounding still have square roots of about 1e-8 times the largest.
  double error = 0;
};

// Of a positive semi-definite matrix, of which only the lower triangle is read.
RootTrace root_trace(Matrix matrix);

}  // namespace divfit
