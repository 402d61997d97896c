#include "divfit/divergences/jeffreys.hpp"

#include "lib/divergences/term_arrays.hpp"

namespace divfit {

void Jeffreys::terms(const VectorView& log_p, const VectorView& log_q, VectorOut values,
                     VectorOut slopes) const {
  kernels::jeffreys_terms(term_arrays(log_p, log_q, values, slopes));
}

}  // namespace divfit
