// Draws whose weights make them stand for a posterior, and the summaries computed from them.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include "divfit/core/arrays.hpp"
#include "divfit/targets/model.hpp"

namespace divfit {

struct WeightedDraws {
  Matrix points;   // one in each row
  Vector weights;  // sum to 1
  // How many independent draws of the posterior these are worth.
  double effective_sample_size = 0;
  // Whether the weights passed their diagnostics. If not, they may rest on a few draws.
  bool reliable = false;
  std::string method;
};

struct ParameterSummary {
  std::string name;
  double mean = 0;
  double sd = 0;
  double q05 = 0;
  double median = 0;
  double q95 = 0;
};

// Unconstrained points, carried to the user's scale: one column for each of the model's names.
Matrix constrain_rows(const Model& model, const MatrixView& points);

// One summary for each column of `values`. The weights need not sum to 1.
std::vector<ParameterSummary> summarise(const MatrixView& values, const VectorView& weights,
                                        const std::vector<std::string>& names);

// Whether the draws are reliable, and worth at least half of `count` independent ones.
bool can_resample(const WeightedDraws& draws, Index count);
// `count` equally weighted rows, in random order. Unless `can_resample`, they would be copies of a
// few draws, so it throws std::invalid_argument with the effective sample size.
Matrix resample(const WeightedDraws& draws, Index count, std::uint64_t seed = 0);

// A table with one line for each parameter.
std::ostream& operator<<(std::ostream& out, const std::vector<ParameterSummary>& summaries);

}  // namespace divfit
