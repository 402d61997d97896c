// A finite table of masses, on 0, 1, 2, … or on given values.
#pragma once

#include <memory>
#include <optional>

#include "divfit/core/numbers.hpp"
#include "divfit/distributions/distribution.hpp"

namespace divfit {

class Table final : public Distribution {
 public:
  // They must sum to 1, as nearly as single precision can.
  static Table from_probabilities(Numbers probabilities);
  // Counts or any other weights, which are divided by their sum.
  static Table from_counts(Numbers counts);
  // Logarithms of weights; −inf masks an entry.
  static Table from_logits(Numbers logits);
  // The same masses on these values, in any order. The masses of equal values add up.
  Table on(Numbers values) const;

  // Adds `epsilon` to each probability and renormalises.
  Table smoothed(double epsilon) const;
  // (1 − ε) p + ε / size.
  Table label_smoothed(double epsilon) const;

  Index size() const { return probabilities().size(); }
  const Vector& probabilities() const;
  // Exact for a table made from logits, even where a probability underflows.
  Vector log_probabilities() const;
  bool has_logits() const;
  // Ascending.
  Vector values() const;
  double value(Index entry) const;
  // Whether the values are 0, 1, 2, ….
  bool is_indexed() const;
  // The logarithm of the sum of the weights: the log evidence of a finite target.
  double log_total() const;
  // The sum of the counts, if they are whole numbers.
  std::optional<double> sample_size() const;

  std::string name() const override { return "table"; }
  std::string describe() const override;
  Kind kind() const override { return Kind::discrete; }
  Index dimension() const override { return 1; }
  Bounds bounds() const override;
  Vector mean() const override;
  Matrix covariance() const override;
  void write_log_densities(const MatrixView& points, VectorOut out) const override;
  double cdf(double x) const override;
  double quantile(double probability) const override;
  Atoms atoms() const override;

 private:
  struct Entries;
  explicit Table(std::shared_ptr<const Entries> entries) : entries_(std::move(entries)) {}
  // The number of values that are at most x.
  Index count_up_to(double x) const;

  std::shared_ptr<const Entries> entries_;
};

}  // namespace divfit
