// Sums of f-divergence terms over two arrays of masses in [0, 1], on the calling thread. No term is
// negative, and each keeps its digits on close, tiny and zero masses.
#pragma once

#include <cstddef>

namespace divfit::kernels {

// Σ p log(p/q) − p + q
double kl_sum(const double* p, const double* q, std::ptrdiff_t count);
// Σ (p − q) log(p/q)
double jeffreys_sum(const double* p, const double* q, std::ptrdiff_t count);
// ½ KL(p‖m) + ½ KL(q‖m)
double js_sum(const double* p, const double* q, std::ptrdiff_t count);
// Σ (√p − √q)²
double squared_root_gap_sum(const double* p, const double* q, std::ptrdiff_t count);
// Σ (p − q)² / q
double chi_squared_sum(const double* p, const double* q, std::ptrdiff_t count);
// Σ |p − q|, for any numbers
double absolute_gap_sum(const double* p, const double* q, std::ptrdiff_t count);

// log(p/m) and log(q/m), where m = max(p, q); both are −inf where m is 0.
void relative_logs(const double* p, const double* q, std::ptrdiff_t count, double* log_p,
                   double* log_q);

}  // namespace divfit::kernels
