// The f-divergence ∫ q f(p/q) of your own convex f with f(1) = 0, differentiated by Ceres' Jets:
//   const CustomFDivergence pearson{"pearson", [](auto t) { return (t - 1.0) * (t - 1.0); }};
#pragma once

#include <ceres/jet.h>

#include <functional>
#include <optional>
#include <utility>

#include "divfit/divergences/f_divergence.hpp"

namespace divfit {

// The limits of f, each found from f itself if it is left out. Either may be +inf.
struct FLimits {
  std::optional<double> at_zero;            // lim f(t) as t → 0
  std::optional<double> slope_at_infinity;  // lim f(t)/t as t → ∞
};

class CustomFDivergence final : public FDivergence {
 public:
  template <class Function>
  CustomFDivergence(std::string name, Function f, const FLimits& limits = {})
      : name_(std::move(name)), f_([f = std::move(f)](double t) {
          const ceres::Jet<double, 1> result = f(ceres::Jet<double, 1>(t, 0));
          return Tangent{result.a, result.v[0]};
        }) {
    prepare(limits);
  }

  std::string name() const override { return name_; }
  void terms(const VectorView& log_p, const VectorView& log_q, VectorOut values,
             VectorOut slopes) const override;
  double cost_where_p_is_zero() const override { return low_.limit; }
  double cost_where_q_is_zero() const override { return high_.limit; }

 private:
  struct Tangent {
    double value = 0;
    double slope = 0;
  };
  // How a term, per unit of the larger of p and q, goes on where f's argument would overflow:
  // from `last`, by steps that start at `step` and grow by the factor exp(log_growth).
  struct Tail {
    double last = 0;
    double step = 0;
    double log_growth = 0;
    double limit = 0;
  };

  void prepare(const FLimits& limits);
  Tail find_tail(double sign) const;
  Tangent near_term(double log_ratio) const;
  Tangent term(double log_p, double log_q) const;

  std::string name_;
  std::function<Tangent(double)> f_;
  double slope_at_one_ = 0;
  Tail low_;
  Tail high_;
};

}  // namespace divfit
