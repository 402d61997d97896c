// A posterior as an ordinary distribution, for the fits that need its own mass. Its density is the
// model's, divided by the evidence; its moments and quantiles come from weighted points.
#pragma once

#include "divfit/distributions/samples.hpp"
#include "divfit/elbo/assessment.hpp"
#include "lib/nodes/nodes.hpp"
#include "lib/targets/evaluator.hpp"

namespace divfit {

class NormalisedPosterior final : public Distribution, public Guided {
 public:
  // On the parameters' own scale, or in unconstrained coordinates. `pilot` gives the evidence and
  // the weighted draws; in one or two dimensions quadrature then refines both.
  NormalisedPosterior(Evaluator& evaluator, const Assessment& pilot, bool is_on_user_scale,
                      std::uint64_t seed);

  const Samples& weighted_points() const { return points_; }
  const Distribution& guide() const override { return guide_; }

  std::string name() const override { return "posterior"; }
  std::string describe() const override { return "the posterior"; }
  Kind kind() const override { return Kind::continuous; }
  Index dimension() const override { return points_.dimension(); }
  Bounds bounds() const override { return bounds_; }
  Vector mean() const override { return points_.mean(); }
  Matrix covariance() const override { return points_.covariance(); }
  Vector variances() const override { return points_.variances(); }
  void write_log_densities(const MatrixView& points, VectorOut out) const override;
  double cdf(double x) const override { return points_.cdf(x); }
  double quantile(double probability) const override { return points_.quantile(probability); }
  Matrix from_unit_cube(const MatrixView& uniforms) const override {
    return points_.from_unit_cube(uniforms);
  }
  std::vector<double> landmarks(Index coordinate) const override;

 private:
  void chart_line(const Samples& unconstrained, std::uint64_t seed);
  void refine_by_quadrature();

  Evaluator& evaluator_;
  bool is_on_user_scale_;
  double log_evidence_;
  Samples points_;
  AnyDistribution guide_;
  Bounds bounds_;
  std::vector<double> line_marks_;
  mutable std::mutex model_mutex_;
};

}  // namespace divfit
