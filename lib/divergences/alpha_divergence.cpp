#include "divfit/divergences/alpha_divergence.hpp"

#include <algorithm>
#include <cmath>

#include "lib/core/estimates.hpp"
#include "lib/divergences/closed_forms.hpp"
#include "lib/divergences/density_pair.hpp"
#include "lib/divergences/term_arrays.hpp"
#include "lib/kernels/f_sums.hpp"

namespace divfit {

void AlphaDivergence::terms(const VectorView& log_p, const VectorView& log_q, VectorOut values,
                            VectorOut slopes) const {
  kernels::alpha_terms(term_arrays(log_p, log_q, values, slopes), order_);
}

double AlphaDivergence::finish(double sum) const {
  const double factor = order_ * (order_ - 1);
  return from_log_form(factor == 0 ? sum : std::log1p(std::max(factor * sum, -1.0)) / factor);
}

double AlphaDivergence::sum_over_masses(const VectorView& p, const VectorView& q) const {
  if (order_ == 1) return kernels::kl_sum(p.data(), q.data(), p.size());
  if (order_ == 0) return kernels::kl_sum(q.data(), p.data(), p.size());
  if (order_ == 0.5) return 2 * kernels::squared_root_gap_sum(p.data(), q.data(), p.size());
  if (order_ == 2) return kernels::chi_squared_sum(p.data(), q.data(), p.size()) / 2;
  return FDivergence::sum_over_masses(p, q);
}

Estimate AlphaDivergence::between(const Distribution& p, const Distribution& q,
                                  const MeasureOptions& options) const {
  if (const auto log_form = closed_log_form(p, q, order_))
    return closed_form(from_log_form(*log_form));
  const DensityPair pair(p, q, *this, options.seed);
  const Estimate sum = pair.sum(*this);

  // ∫ p^α q^(1−α) = 1 + factor × sum, which has lost its digits if it is near 0 or has overflowed.
  const double factor = order_ * (order_ - 1);
  const bool overflowed = order_ > 1 && !std::isfinite(sum.value) && !pair.p_escapes();
  if (factor != 0 && (factor * sum.value < -0.5 || overflowed)) {
    const Estimate moment = pair.log_moment(order_);
    return transformed({moment.value / factor, moment.error / std::abs(factor), moment.method},
                       [&](double log_form) { return from_log_form(log_form); });
  }
  return transformed(sum, [&](double value) { return finish(value); });
}

}  // namespace divfit
