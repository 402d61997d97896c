#include "divfit/distributions/table.hpp"

#include <cmath>

#include "lib/core/checks.hpp"
#include "lib/distributions/argument_checks.hpp"
#include "lib/distributions/cumulative.hpp"
#include "lib/distributions/describe.hpp"
#include "lib/kernels/elementwise.hpp"
#include "lib/numerics/moments.hpp"

namespace divfit {

struct Table::Entries {
  Vector probabilities;
  Vector logs;    // empty unless made from logits
  Vector values;  // empty if 0, 1, 2, …
  double log_total = 0;
  std::optional<double> sample_size;
  Cumulative cumulative;
};

Table Table::from_probabilities(Numbers probabilities) {
  auto entries = std::make_shared<Entries>();
  entries->probabilities =
      checked_probabilities("Table: probabilities", std::move(probabilities.values));
  return Table(entries);
}

Table Table::from_counts(Numbers counts) {
  auto entries = std::make_shared<Entries>();
  entries->probabilities = std::move(counts.values);
  const auto given = entries->probabilities.array();
  if ((given == given.floor()).all() && given.sum() < 0x1p53) entries->sample_size = given.sum();
  entries->log_total = normalise_weights("Table: counts", entries->probabilities);
  return Table(entries);
}

Table Table::from_logits(Numbers logits) {
  auto entries = std::make_shared<Entries>();
  Vector& logs = entries->logs = std::move(logits.values);
  if (logs.size() == 0) reject("Table: logits is empty");
  for (Index i = 0; i < logs.size(); ++i) {
    if (logs[i] < infinity) continue;
    reject("Table: logits[{}] is {}, but must be finite or -inf", i, logs[i]);
  }
  Index largest = 0;
  const double peak = logs.maxCoeff(&largest);
  if (peak == -infinity) reject("Table: logits are all -inf, but at least one must be finite");

  // Leaving the peak out of the sum keeps a probability near 1 accurate in its logarithm.
  logs.array() -= peak;
  logs[largest] = -infinity;
  entries->probabilities.resize(logs.size());
  const double rest = kernels::exp(logs.data(), logs.size(), 0, entries->probabilities.data());
  logs[largest] = 0;
  entries->probabilities[largest] = 1;
  logs.array() -= std::log1p(rest);
  entries->probabilities /= 1 + rest;
  entries->log_total = peak + std::log1p(rest);
  return Table(entries);
}

Table Table::on(Numbers values) const {
  const Vector& given = values.values;
  require_size("Table: values", given.size(), size());
  require_finite("Table: values", given);
  std::vector<std::pair<double, Index>> order(size());
  for (Index i = 0; i < size(); ++i) order[i] = {given[i], i};
  if (!std::is_sorted(given.begin(), given.end())) std::ranges::sort(order);

  auto merged = std::make_shared<Entries>();
  merged->values.resize(size());
  merged->probabilities.setZero(size());
  merged->logs.resize(entries_->logs.size());
  Index count = 0;
  for (const auto& [value, entry] : order) {
    const bool repeats = count > 0 && merged->values[count - 1] == value;
    if (!repeats) merged->values[count++] = value;
    merged->probabilities[count - 1] += probabilities()[entry];
    if (!has_logits()) continue;
    const double pair[] = {entries_->logs[entry], repeats ? merged->logs[count - 1] : -infinity};
    merged->logs[count - 1] = repeats ? kernels::log_sum_exp(pair, 2) : pair[0];
  }
  merged->values.conservativeResize(count);
  merged->probabilities.conservativeResize(count);
  if (has_logits()) merged->logs.conservativeResize(count);
  if (merged->values == Vector::LinSpaced(count, 0, count - 1)) merged->values.resize(0);
  merged->log_total = log_total();
  merged->sample_size = sample_size();
  return Table(merged);
}

Table Table::smoothed(double epsilon) const {
  require_non_negative("Table: epsilon", Vector::Constant(1, epsilon));
  return label_smoothed(1 / (1 + 1 / (size() * epsilon)));
}

Table Table::label_smoothed(double epsilon) const {
  require_probability("Table: epsilon", epsilon);
  auto entries = std::make_shared<Entries>();
  entries->probabilities = (1 - epsilon) * probabilities().array() + epsilon / size();
  entries->values = entries_->values;
  return Table(entries);
}

const Vector& Table::probabilities() const { return entries_->probabilities; }
bool Table::has_logits() const { return entries_->logs.size() > 0; }
bool Table::is_indexed() const { return entries_->values.size() == 0; }
double Table::log_total() const { return entries_->log_total; }
std::optional<double> Table::sample_size() const { return entries_->sample_size; }

Vector Table::log_probabilities() const {
  if (has_logits()) return entries_->logs;
  Vector logs(size());
  kernels::log(probabilities().data(), size(), logs.data());
  return logs;
}

Vector Table::values() const {
  return is_indexed() ? Vector::LinSpaced(size(), 0, size() - 1) : entries_->values;
}

double Table::value(Index entry) const {
  require_count("Table: entry", entry, 0, size() - 1);
  return is_indexed() ? static_cast<double>(entry) : entries_->values[entry];
}

std::string Table::describe() const {
  const std::string masses = fmt::format("pmf({})", describe_values(probabilities()));
  return is_indexed() ? masses : fmt::format("{} on {}", masses, describe_values(entries_->values));
}

Bounds Table::bounds() const {
  const auto has_mass = [&](Index entry) {
    return has_logits() ? entries_->logs[entry] > -infinity : probabilities()[entry] > 0;
  };
  Index first = 0;
  Index last = size() - 1;
  while (!has_mass(first)) ++first;
  while (!has_mass(last)) --last;
  return {Vector::Constant(1, value(first)), Vector::Constant(1, value(last))};
}

Vector Table::mean() const { return weighted_moments(values(), probabilities(), false).mean; }

Matrix Table::covariance() const {
  return weighted_moments(values(), probabilities(), false).covariance;
}

Index Table::count_up_to(double x) const {
  if (is_indexed()) return static_cast<Index>(std::clamp<double>(std::floor(x) + 1, 0, size()));
  const Vector& all = entries_->values;
  return std::upper_bound(all.begin(), all.end(), x) - all.begin();
}

void Table::write_log_densities(const MatrixView& points, VectorOut out) const {
  const Vector& stored = has_logits() ? entries_->logs : probabilities();
  for (Index i = 0; i < points.rows(); ++i) {
    const Index entry = count_up_to(points(i, 0)) - 1;
    const bool listed = entry >= 0 && value(entry) == points(i, 0);
    out[i] = listed ? stored[entry] : has_logits() ? -infinity : 0;
  }
  if (!has_logits()) kernels::log(out.data(), out.size(), out.data());
}

double Table::cdf(double x) const {
  check_cdf_argument(*this, x);
  const Index count = count_up_to(x);
  return count == 0 ? 0 : entries_->cumulative.sums(probabilities())[count - 1];
}

double Table::quantile(double probability) const {
  check_quantile_argument(*this, probability);
  return value(entries_->cumulative.pick(probabilities(), probability));
}

Atoms Table::atoms() const {
  Atoms listed{values(), probabilities()};
  Index count = 0;
  for (Index i = 0; i < size(); ++i) {
    if (has_logits() ? entries_->logs[i] == -infinity : listed.masses[i] == 0) continue;
    listed.points(count, 0) = listed.points(i, 0);
    listed.masses[count++] = listed.masses[i];
  }
  listed.points.conservativeResize(count, 1);
  listed.masses.conservativeResize(count);
  return listed;
}

}  // namespace divfit
