// The terms q f(p/q) of the built-in f-divergences and their derivatives in log q, from log p and
// log q, on the calling thread.
#pragma once

#include <cstddef>

namespace divfit::kernels {

struct TermArrays {
  const double* log_p;
  const double* log_q;
  std::ptrdiff_t count;
  double* values;
  double* slopes;
};

void alpha_terms(const TermArrays& arrays, double order);
void jeffreys_terms(const TermArrays& arrays);
void js_terms(const TermArrays& arrays);
void total_variation_terms(const TermArrays& arrays);

}  // namespace divfit::kernels
