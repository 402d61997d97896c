#include "divfit/distributions/samples.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <cmath>

#include "divfit/core/limits.hpp"
#include "lib/core/checks.hpp"
#include "lib/distributions/argument_checks.hpp"
#include "lib/distributions/cumulative.hpp"
#include "lib/numerics/moments.hpp"
#include "lib/numerics/rows.hpp"

namespace divfit {

struct Samples::Rows {
  Matrix points;
  Vector weights;
  bool is_weighted = false;
  std::optional<double> sample_size;
  Cumulative cumulative;
  mutable std::once_flag tabulated;
  mutable std::optional<Table> table;
};

namespace {

[[noreturn]] void reject_sample_density() {
  reject(
      "samples have no density: use to_table() for a discrete variable, or KernelDensity for a "
      "continuous one");
}

Table count_distinct(Vector values) {
  hwy::Sorter()(values.data(), values.size(), hwy::SortAscending());
  Vector counts = Vector::Zero(values.size());
  Index distinct = 0;
  for (const double value : values) {
    if (distinct == 0 || values[distinct - 1] != value) values[distinct++] = value;
    ++counts[distinct - 1];
  }
  return Table::from_counts(counts.head(distinct)).on(values.head(distinct));
}

}  // namespace

Samples::Samples(Matrix points, std::optional<Vector> weights, std::nullptr_t) {
  require_count("Samples: the number of columns", points.cols(), 1, limits::dimension);
  require_count("Samples: the number of rows", points.rows(), 1, limits::entries / points.cols());
  if (!std::isfinite(points.sum())) require_finite("Samples: points", points);
  auto rows = std::make_shared<Rows>();
  rows->is_weighted = weights.has_value();
  if (weights) {
    require_size("Samples: weights", weights->size(), points.rows());
    if (*weights == weights->array().floor().matrix() && weights->sum() < 0x1p53) {
      rows->sample_size = weights->sum();
    }
    normalise_weights("Samples: weights", *weights);
    rows->weights = std::move(*weights);
  } else {
    rows->weights.setConstant(points.rows(), 1.0 / points.rows());
    rows->sample_size = points.rows();
  }
  rows->points = std::move(points);
  rows_ = std::move(rows);
}

Samples::Samples(Matrix points) : Samples(std::move(points), std::nullopt, nullptr) {}

Samples::Samples(Matrix points, Numbers weights)
    : Samples(std::move(points), std::move(weights.values), nullptr) {}

Samples Samples::of(Numbers values) { return Samples(Matrix(std::move(values).values)); }

Samples Samples::of(Numbers values, Numbers weights) {
  return {Matrix(std::move(values).values), std::move(weights)};
}

const Matrix& Samples::points() const { return rows_->points; }
const Vector& Samples::weights() const { return rows_->weights; }
bool Samples::is_weighted() const { return rows_->is_weighted; }
std::optional<double> Samples::sample_size() const { return rows_->sample_size; }

bool Samples::is_integer_valued() const {
  return (points().array() == points().array().floor()).all();
}

Table Samples::to_table() const {
  require_size("Samples: to make a table, each row", dimension(), 1);
  std::call_once(rows_->tabulated, [&] {
    if (!is_weighted()) {
      rows_->table = count_distinct(points());
    } else if (const auto total = sample_size()) {
      rows_->table = Table::from_counts((*total * weights()).array().round()).on(points().col(0));
    } else {
      rows_->table = Table::from_probabilities(weights()).on(points().col(0));
    }
  });
  return *rows_->table;
}

Table Samples::histogram(Index bins, double lower, double upper) const {
  require_size("Samples: to make a histogram, each row", dimension(), 1);
  require_count("histogram: bins", bins, 1, limits::listed_atoms);
  require_positive("histogram: upper − lower", upper - lower);
  const double width = (upper - lower) / bins;
  Vector counts = Vector::Zero(bins);
  for (Index i = 0; i < size(); ++i) {
    const double x = points()(i, 0);
    if (x < lower || x > upper) {
      reject("histogram: points[{}] is {}, outside [{}, {}]", i, x, lower, upper);
    }
    const auto bin = static_cast<Index>((x - lower) / (upper - lower) * bins);
    counts[std::min(bins - 1, bin)] += is_weighted() ? weights()[i] : 1;
  }
  return Table::from_counts(counts).on(lower +
                                       width * Vector::LinSpaced(bins, 0.5, bins - 0.5).array());
}

std::string Samples::describe() const {
  return fmt::format("{}samples({} × {})", is_weighted() ? "weighted " : "", size(), dimension());
}

Bounds Samples::bounds() const {
  const auto box_of = [](const Matrix& rows) {
    return Bounds{rows.colwise().minCoeff(), rows.colwise().maxCoeff()};
  };
  return weights().minCoeff() > 0 ? box_of(points()) : box_of(atoms().points);
}

Vector Samples::mean() const { return weighted_moments(points(), weights(), false).mean; }
Matrix Samples::covariance() const {
  return weighted_moments(points(), weights(), true).covariance;
}
Vector Samples::variances() const {
  return weighted_moments(points(), weights(), false).covariance;
}

Estimate Samples::entropy() const { reject_sample_density(); }

void Samples::write_log_densities(const MatrixView& /*points*/, VectorOut /*out*/) const {
  reject_sample_density();
}

double Samples::cdf(double x) const {
  check_cdf_argument(*this, x);
  return to_table().cdf(x);
}

double Samples::quantile(double probability) const {
  check_quantile_argument(*this, probability);
  return to_table().quantile(probability);
}

Matrix Samples::from_unit_cube(const MatrixView& uniforms) const {
  Matrix picked(uniforms.rows(), dimension());
  for (Index i = 0; i < picked.rows(); ++i) {
    picked.row(i) = points().row(rows_->cumulative.pick(weights(), uniforms(i, 0)));
  }
  return picked;
}

Atoms Samples::atoms() const {
  if (dimension() == 1) return to_table().atoms();
  if (weights().minCoeff() > 0) return {points(), weights()};
  const std::vector<Index> kept = rows_with_weight(weights());
  return {take_rows(points(), kept), take_rows(weights(), kept)};
}

}  // namespace divfit
