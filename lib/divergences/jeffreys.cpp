#include "divfit/divergences/jeffreys.hpp"

#include "lib/core/estimates.hpp"
#include "lib/divergences/closed_forms.hpp"
#include "lib/divergences/term_arrays.hpp"
#include "lib/kernels/f_sums.hpp"

namespace divfit {

void Jeffreys::terms(const VectorView& log_p, const VectorView& log_q, VectorOut values,
                     VectorOut slopes) const {
  kernels::jeffreys_terms(term_arrays(log_p, log_q, values, slopes));
}

double Jeffreys::sum_over_masses(const VectorView& p, const VectorView& q) const {
  return kernels::jeffreys_sum(p.data(), q.data(), p.size());
}

Estimate Jeffreys::between(const Distribution& p, const Distribution& q,
                           const MeasureOptions& options) const {
  const auto forward = closed_log_form(p, q, 1);
  const auto reverse = forward ? closed_log_form(p, q, 0) : std::nullopt;
  return reverse ? closed_form(*forward + *reverse) : FDivergence::between(p, q, options);
}

}  // namespace divfit
