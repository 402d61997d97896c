#include "divfit/divergences/total_variation.hpp"

#include "lib/divergences/term_arrays.hpp"
#include "lib/kernels/f_sums.hpp"

namespace divfit {

void TotalVariation::terms(const VectorView& log_p, const VectorView& log_q, VectorOut values,
                           VectorOut slopes) const {
  kernels::total_variation_terms(term_arrays(log_p, log_q, values, slopes));
}

double TotalVariation::sum_over_masses(const VectorView& p, const VectorView& q) const {
  return kernels::absolute_gap_sum(p.data(), q.data(), p.size()) / 2;
}

}  // namespace divfit
