// The KL divergence between the softmaxes of two rows of logits, on the calling thread.
#pragma once

#include <cstddef>

namespace divfit::kernels {

template <class Real>
struct LogitRow {
  const Real* p;
  const Real* q;
  std::ptrdiff_t count;
  double inverse_temperature;
  double gradient_scale;
  Real* p_gradient;  // either may be null
  Real* q_gradient;
};

// NaN if a logit is NaN or +inf, or a row is all −inf.
double logit_kl(const LogitRow<float>& row);
double logit_kl(const LogitRow<double>& row);

}  // namespace divfit::kernels
