// KL(softmax(p/T) ‖ softmax(q/T)), row by row over two matrices of logits: the distillation loss
// (p the teacher, q the student) and the RLHF penalty (p the policy, q the reference).
#pragma once

#include "divfit/divergences/divergence.hpp"

namespace divfit {

// A row-major matrix, block or Eigen::Map is read in place. −inf masks an entry.
template <class Real>
using LogitMatrix =
    Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor | Eigen::DontAlign>;
template <class Real>
using LogitView = Eigen::Ref<const LogitMatrix<Real>>;

template <class Real>
struct LogitOptions {
  // The result is not multiplied by its square.
  double temperature = 1;
  // Where to write each row's gradient in its own logits, if wanted: rows × columns numbers, row
  // after row. The gradient is 0 at a masked entry, and throughout a row whose KL is +inf.
  Real* p_gradient = nullptr;
  Real* q_gradient = nullptr;
  Unit unit = Unit::nats;
  // 0 uses every core.
  int threads = 0;
};

// One value for each row.
Vector kl_from_logits(const LogitView<float>& p, const LogitView<float>& q,
                      const LogitOptions<float>& options = {});
Vector kl_from_logits(const LogitView<double>& p, const LogitView<double>& q,
                      const LogitOptions<double>& options = {});

}  // namespace divfit
