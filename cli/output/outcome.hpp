// The result of `fit` or `compare`, as the outputs need it, and the words and tables they share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/input/source.hpp"
#include "divfit/fit/save.hpp"
#include "divfit/targets/posterior.hpp"

namespace divfit::cli {

struct Entry {
  // The family, or the argument that named a fixed candidate.
  std::string label;
  Fit fit;
  std::optional<PosteriorFit> posterior;
};

struct Outcome {
  std::string target_label;
  // One of these two is set.
  std::optional<Source> target;
  std::optional<Posterior> posterior;
  // Best first.
  std::vector<Entry> entries;
  // Of the divergence: "nats", or empty.
  std::string unit;

  std::string coordinate_name(Index coordinate) const;
  SavedFit saved(const Entry& entry) const;
};

// Whether the fit is the answer asked for, and whether it is at least worth keeping.
bool is_usable(const Fit& fit);
bool is_worth_saving(const Fit& fit);

// The first row is the heading.
struct TextTable {
  std::vector<std::vector<std::string>> rows;
  // One letter for each column: 'l' for words, 'r' for numbers.
  std::string alignment;
};

// The value to the digits that its error leaves, with the error if it shows.
std::string estimate_text(const Estimate& estimate);
std::string verdict_line(const Outcome& outcome);
TextTable ranking_table(const Outcome& outcome);
// The ELBO, the evidence and the gap.
TextTable gap_table(const PosteriorFit& result);
// A posterior's summary, a mixture's components or a distribution's coordinates. May be empty.
TextTable detail_table(const Outcome& outcome, const Entry& entry);

}  // namespace divfit::cli
