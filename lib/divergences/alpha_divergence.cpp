#include "divfit/divergences/alpha_divergence.hpp"

#include <algorithm>
#include <cmath>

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

}  // namespace divfit
