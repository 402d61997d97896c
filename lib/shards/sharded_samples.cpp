#include "divfit/shards/sharded_samples.hpp"

#include "lib/core/checks.hpp"
#include "lib/distributions/argument_checks.hpp"
#include "lib/numerics/moments.hpp"

namespace divfit {
namespace {

[[noreturn]] void reject_gathering() {
  reject(
      "this needs every row of the sharded samples in one place: use forward-kl, or a discrete "
      "family");
}

}  // namespace

ShardedSamples::ShardedSamples(Matrix own_rows, const Ranks& ranks)
    : ranks_(&ranks),
      own_(std::move(own_rows)),
      counts_(ranks.stack(Matrix::Constant(1, 1, own_.size()))) {
  const Bounds box = own_.bounds();
  bounds_ = {ranks.stack(box.lower.transpose()).colwise().minCoeff(),
             ranks.stack(box.upper.transpose()).colwise().maxCoeff()};
  mean_ = weighted_moments(ranks.stack(own_.mean().transpose()), counts_, false).mean;
  variances_ = moment_sums(own_.points(), own_.weights(), mean_, false).second;
  average(variances_);
}

void ShardedSamples::average(VectorOut means) const {
  means *= own_.size() / counts_.sum();
  ranks_->sum(means);
}

Table ShardedSamples::to_table() const {
  const Table table = own_.to_table();
  Matrix rows(table.size(), 2);
  rows << table.values(), (table.probabilities() * own_.size()).array().round();
  const Matrix all = ranks_->stack(rows);
  return Table::from_counts(all.col(1)).on(all.col(0));
}

std::string ShardedSamples::describe() const {
  return fmt::format("samples({} × {}) on {} ranks", size(), dimension(), ranks_->size());
}

Matrix ShardedSamples::covariance() const {
  Matrix products = moment_sums(own_.points(), own_.weights(), mean_, true).second;
  average(Eigen::Map<Vector>(products.data(), products.size()));
  return products;
}

double ShardedSamples::cdf(double x) const {
  check_cdf_argument(*this, x);
  Vector count = Vector::Constant(1, std::round(own_.cdf(x) * own_.size()));
  ranks_->sum(count);
  return count[0] / counts_.sum();
}

Matrix ShardedSamples::from_unit_cube(const MatrixView& /*uniforms*/) const { reject_gathering(); }

Atoms ShardedSamples::atoms() const { reject_gathering(); }

}  // namespace divfit
