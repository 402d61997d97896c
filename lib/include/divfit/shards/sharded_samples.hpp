// Samples of which each rank holds only its own rows. Continuous families are fitted to them under
// forward KL, and discrete families under any divergence. Every method may talk to the other ranks.
#pragma once

#include "divfit/distributions/samples.hpp"
#include "divfit/shards/ranks.hpp"

namespace divfit {

class ShardedSamples final : public Distribution {
 public:
  // Each rank has at least one row, and all rows weigh the same. `ranks` must outlive this.
  ShardedSamples(Matrix own_rows, const Ranks& ranks);

  const Ranks& ranks() const { return *ranks_; }
  const Samples& own() const { return own_; }
  // The rows on all ranks, and those on the ranks before this one.
  Index size() const { return static_cast<Index>(counts_.sum()); }
  Index offset() const { return static_cast<Index>(counts_.head(ranks_->rank()).sum()); }
  // Turns means over this rank's rows into means over all rows.
  void average(VectorOut means) const;
  Table to_table() const;

  std::string name() const override { return "sharded samples"; }
  std::string describe() const override;
  Kind kind() const override { return Kind::sampled; }
  Index dimension() const override { return own_.dimension(); }
  Bounds bounds() const override { return bounds_; }
  Vector mean() const override { return mean_; }
  Matrix covariance() const override;
  Vector variances() const override { return variances_; }
  Estimate entropy() const override { return own_.entropy(); }
  void write_log_densities(const MatrixView& points, VectorOut out) const override {
    own_.write_log_densities(points, out);
  }
  double cdf(double x) const override;
  // These two throw, since they would bring every row to every rank.
  Matrix from_unit_cube(const MatrixView& uniforms) const override;
  Atoms atoms() const override;

 private:
  const Ranks* ranks_;
  Samples own_;
  Vector counts_;
  Bounds bounds_;
  Vector mean_;
  Vector variances_;
};

}  // namespace divfit
