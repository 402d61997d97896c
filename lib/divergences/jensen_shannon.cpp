#include "divfit/divergences/jensen_shannon.hpp"

#include "lib/divergences/term_arrays.hpp"
#include "lib/kernels/f_sums.hpp"

namespace divfit {

void JensenShannon::terms(const VectorView& log_p, const VectorView& log_q, VectorOut values,
                          VectorOut slopes) const {
  kernels::js_terms(term_arrays(log_p, log_q, values, slopes));
}

double JensenShannon::sum_over_masses(const VectorView& p, const VectorView& q) const {
  return kernels::js_sum(p.data(), q.data(), p.size());
}

}  // namespace divfit
