#include "lib/kernels/instruction_sets.hpp"
#include "lib/kernels/logits.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/kernels/logits_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lib/kernels/exp-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace divfit::HWY_NAMESPACE {
namespace {

template <class Real>
struct Logits {
  using Tag = hn::ScalableTag<Real>;
  using V = hn::Vec<Tag>;
  static constexpr std::ptrdiff_t lanes = hn::MaxLanes(Tag{});
  static constexpr Real inf = std::numeric_limits<Real>::infinity();

  static HWY_INLINE V all(double value) { return hn::Set(Tag{}, static_cast<Real>(value)); }

  // Lanes past the end are masked logits.
  static HWY_INLINE V read(const Real* from, std::ptrdiff_t left) {
    if (HWY_LIKELY(left >= lanes)) return hn::LoadU(Tag{}, from);
    Real padded[lanes];
    for (std::ptrdiff_t i = 0; i < lanes; ++i) padded[i] = i < left ? from[i] : -inf;
    return hn::LoadU(Tag{}, padded);
  }

  static HWY_INLINE void write(V values, Real* to, std::ptrdiff_t left) {
    if (HWY_LIKELY(left >= lanes)) return hn::StoreU(values, Tag{}, to);
    Real padded[lanes];
    hn::StoreU(values, Tag{}, padded);
    std::copy_n(padded, left, to);
  }

  // Σ term(i), in short runs so that single precision loses little.
  template <class Term>
  static HWY_INLINE double total(std::ptrdiff_t count, const Term& term) {
    double sum = 0;
    for (std::ptrdiff_t i = 0; i < count;) {
      V run = all(0);
      for (const std::ptrdiff_t end = HWY_MIN(count, i + 64 * lanes); i < end; i += lanes)
        run = hn::Add(run, term(i));
      sum += hn::GetLane(hn::SumOfLanes(Tag{}, run));
    }
    return sum;
  }

  // NaN if any logit is.
  static Real peak(const Real* logits, std::ptrdiff_t count) {
    V largest = all(-inf);
    auto invalid = hn::IsNaN(largest);
    for (std::ptrdiff_t i = 0; i < count; i += lanes) {
      const V values = read(logits + i, count - i);
      largest = hn::Max(largest, values);
      invalid = hn::Or(invalid, hn::IsNaN(values));
    }
    return hn::AllFalse(Tag{}, invalid) ? hn::GetLane(hn::MaxOfLanes(Tag{}, largest)) : NAN;
  }

  static double weigh(const Real* logits, std::ptrdiff_t count, Real largest, double scale,
                      Real* weights) {
    const V shift = all(largest);
    const V factor = all(scale);
    return total(count, [=](std::ptrdiff_t i) HWY_ATTR {
      const V weight =
          ShortExp(hn::Mul(hn::Sub(read(logits + i, count - i), shift), factor)).value();
      hn::StoreU(weight, Tag{}, weights + i);
      return weight;
    });
  }

  // p log(p/q) − p + q is never negative, and errors in the two normalisers enter it only squared.
  static double kl(const kernels::LogitRow<Real> row) {
    const std::ptrdiff_t count = row.count;
    const Real p_peak = peak(row.p, count);
    const Real q_peak = peak(row.q, count);
    if (!std::isfinite(p_peak) || !std::isfinite(q_peak)) return NAN;
    thread_local std::vector<Real> scratch;
    const std::ptrdiff_t padded = (count / lanes + 1) * lanes;
    scratch.resize(2 * padded + lanes);
    Real* p_weights = scratch.data() + lanes -
                      reinterpret_cast<std::uintptr_t>(scratch.data()) / sizeof(Real) % lanes;
    Real* q_weights = p_weights + padded;
    const double p_total = weigh(row.p, count, p_peak, row.inverse_temperature, p_weights);
    const double q_total = weigh(row.q, count, q_peak, row.inverse_temperature, q_weights);

    const V p_scale = all(1 / p_total);
    const V q_scale = all(1 / q_total);
    const V peak_gap = all(p_peak - q_peak);
    const V coldness = all(row.inverse_temperature);
    const V offset = all(std::log(q_total / p_total));
    const auto p_at = [=](std::ptrdiff_t i)
                          HWY_ATTR { return hn::Mul(hn::LoadU(Tag{}, p_weights + i), p_scale); };
    const auto q_at = [=](std::ptrdiff_t i)
                          HWY_ATTR { return hn::Mul(hn::LoadU(Tag{}, q_weights + i), q_scale); };
    // Where p is masked any finite value serves, and where only q is, this is +inf.
    const auto log_ratio_at = [=](std::ptrdiff_t i) HWY_ATTR {
      const V a = read(row.p + i, count - i);
      const V gap = hn::Sub(hn::Sub(a, read(row.q + i, count - i)), peak_gap);
      return hn::IfThenElse(hn::Eq(a, all(-inf)), all(-1), hn::MulAdd(gap, coldness, offset));
    };
    const double sum = total(count, [=](std::ptrdiff_t i) HWY_ATTR {
      const V p = p_at(i);
      const V r = log_ratio_at(i);
      return hn::IfThenElse(hn::Lt(hn::Abs(r), all(0.5)), hn::Mul(p, exp_remainder(hn::Neg(r))),
                            hn::MulAdd(p, r, hn::Sub(q_at(i), p)));
    });
    if (!std::isfinite(sum)) {
      for (Real* gradient : {row.p_gradient, row.q_gradient})
        std::fill_n(gradient, gradient ? count : 0, 0);
      return inf;
    }

    const V scale = all(row.gradient_scale);
    for (std::ptrdiff_t i = 0; row.p_gradient && i < count; i += lanes) {
      write(hn::Mul(hn::Mul(p_at(i), scale), hn::Sub(log_ratio_at(i), all(sum))),
            row.p_gradient + i, count - i);
    }
    for (std::ptrdiff_t i = 0; row.q_gradient && i < count; i += lanes) {
      write(hn::Mul(hn::Sub(q_at(i), p_at(i)), scale), row.q_gradient + i, count - i);
    }
    return sum;
  }
};

double single_logit_kl(const kernels::LogitRow<float>& row) { return Logits<float>::kl(row); }
double double_logit_kl(const kernels::LogitRow<double>& row) { return Logits<double>::kl(row); }

}  // namespace
}  // namespace divfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace divfit {
HWY_EXPORT(single_logit_kl);
HWY_EXPORT(double_logit_kl);

double kernels::logit_kl(const LogitRow<float>& row) {
  return HWY_DYNAMIC_DISPATCH(single_logit_kl)(row);
}

double kernels::logit_kl(const LogitRow<double>& row) {
  return HWY_DYNAMIC_DISPATCH(double_logit_kl)(row);
}

}  // namespace divfit
#endif
