#include "divfit/divergences/f_divergence.hpp"

#include <algorithm>

#include "lib/core/estimates.hpp"
#include "lib/divergences/density_pair.hpp"
#include "lib/kernels/f_sums.hpp"

namespace divfit {

double FDivergence::sum_over_masses(const VectorView& p, const VectorView& q) const {
  // Taking each term relative to its larger mass keeps the digits of log p − log q.
  constexpr Index chunk = 512;
  Eigen::Matrix<double, chunk, 4> scratch;
  double sum = 0;
  for (Index begin = 0; begin < p.size(); begin += chunk) {
    const Index size = std::min(chunk, p.size() - begin);
    const auto column = [&](Index index) { return scratch.col(index).head(size); };
    kernels::relative_logs(p.data() + begin, q.data() + begin, size, column(0).data(),
                           column(1).data());
    terms(column(0), column(1), column(2), column(3));
    sum += column(2).dot(p.segment(begin, size).cwiseMax(q.segment(begin, size)));
  }
  return sum;
}

Estimate FDivergence::between(const Distribution& p, const Distribution& q,
                              const MeasureOptions& options) const {
  return transformed(DensityPair(p, q, *this, options.seed).sum(*this),
                     [&](double sum) { return finish(sum); });
}

}  // namespace divfit
