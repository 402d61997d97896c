// Hands the arguments of FDivergence::terms to a kernel.
#pragma once

#include "divfit/core/arrays.hpp"
#include "lib/core/checks.hpp"
#include "lib/kernels/f_terms.hpp"

namespace divfit {

inline kernels::TermArrays term_arrays(const VectorView& log_p, const VectorView& log_q,
                                       VectorOut& values, VectorOut& slopes) {
  require_size("terms: log_q", log_q.size(), log_p.size());
  require_size("terms: values", values.size(), log_p.size());
  require_size("terms: slopes", slopes.size(), log_p.size());
  return {log_p.data(), log_q.data(), log_p.size(), values.data(), slopes.data()};
}

}  // namespace divfit
