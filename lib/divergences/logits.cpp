#include "divfit/divergences/logits.hpp"

#include <cmath>
#include <numbers>

#include "lib/core/checks.hpp"
#include "lib/core/parallel.hpp"
#include "lib/kernels/logits.hpp"

namespace divfit {
namespace {

template <class Real>
void check_logit_row(const char* name, const LogitView<Real>& logits, Index row) {
  for (Index j = 0; j < logits.cols(); ++j) {
    if (logits(row, j) < infinity) continue;
    reject("kl_from_logits: {}[{}, {}] is {}, but must be finite or -inf", name, row, j,
           logits(row, j));
  }
  if (logits.row(row).maxCoeff() > -infinity) return;
  reject("kl_from_logits: row {} of {} is all -inf, but one entry must be finite", row, name);
}

template <class Real>
Vector kl_by_rows(const LogitView<Real>& p, const LogitView<Real>& q,
                  const LogitOptions<Real>& options) {
  if (p.rows() != q.rows() || p.cols() != q.cols() || p.cols() == 0) {
    reject("kl_from_logits: p is {} × {} and q is {} × {}, but they must match and have a column",
           p.rows(), p.cols(), q.rows(), q.cols());
  }
  require_positive("kl_from_logits: temperature", options.temperature);
  const double coldness = 1 / options.temperature;
  require_positive("kl_from_logits: 1 / temperature",
                   static_cast<double>(static_cast<Real>(coldness)));
  const double unit = options.unit == Unit::bits ? std::numbers::log2e : 1;
  Vector values(p.rows());
  with_threads(options.threads, [&] {
    for_blocks(p.rows(), 1 + 32768 / (p.cols() + 64), [&](Index begin, Index size) {
      for (Index i = begin; i < begin + size; ++i) {
        const auto row_of = [&](Real* gradient) {
          return gradient ? gradient + i * p.cols() : nullptr;
        };
        values[i] =
            unit * kernels::logit_kl(kernels::LogitRow<Real>{
                       p.row(i).data(), q.row(i).data(), p.cols(), coldness, unit * coldness,
                       row_of(options.p_gradient), row_of(options.q_gradient)});
      }
    });
  });
  for (Index i = 0; i < values.size(); ++i) {
    if (!std::isnan(values[i])) continue;
    check_logit_row<Real>("p", p, i);
    check_logit_row<Real>("q", q, i);
  }
  return values;
}

}  // namespace

Vector kl_from_logits(const LogitView<float>& p, const LogitView<float>& q,
                      const LogitOptions<float>& options) {
  return kl_by_rows<float>(p, q, options);
}

Vector kl_from_logits(const LogitView<double>& p, const LogitView<double>& q,
                      const LogitOptions<double>& options) {
  return kl_by_rows<double>(p, q, options);
}

}  // namespace divfit
