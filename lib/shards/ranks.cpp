#include "divfit/shards/ranks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace divfit {
namespace {
constexpr Index no_more_sums = -1;
constexpr Index longest_message = 1000;
}  // namespace

void Ranks::exchange(VectorOut values) const {
  ++traffic_.exchanges;
  traffic_.bytes += values.size() * static_cast<Index>(sizeof(double));
  add_up(values.data(), values.size());
}

// Precedes every sum, so that a rank which has failed or finished is met here and not waited for.
void Ranks::agree_on(Index count, const std::string& own_error) const {
  // A model's exceptions are swallowed as rejected points, so an error has to stay.
  if (!error_.empty()) throw std::runtime_error(error_);
  const auto code = static_cast<double>(count % 65521);
  Vector votes{{own_error.empty() ? 0.0 : 1.0, code, code * code}};
  exchange(votes);
  if (votes[0] > 0) {
    Vector failed = Vector::Unit(size(), rank()) * (own_error.empty() ? 0 : 1);
    exchange(failed);
    const auto first = std::find(failed.begin(), failed.end(), 1) - failed.begin();
    Vector letters = Vector::Zero(longest_message);
    if (first == rank())
      std::copy_n(own_error.begin(), std::min(std::ssize(own_error), longest_message),
                  letters.begin());
    exchange(letters);
    error_ =
        fmt::format("rank {}: {}", first,
                    std::string(letters.begin(), std::find(letters.begin(), letters.end(), 0)));
  } else if (size() * votes[2] != votes[1] * votes[1]) {
    error_ =
        "the ranks fell out of step: each must run the same fit on data of the same dimension, "
        "with no time budget";
  }
  if (!error_.empty()) throw std::runtime_error(error_);
}

void Ranks::run(const std::function<void()>& work) const {
  error_.clear();
  std::string own_error;
  try {
    work();
  } catch (const std::exception& error) {
    own_error = *error.what() != 0 ? error.what() : "an exception";
  } catch (...) {
    own_error = "an exception";
  }
  agree_on(no_more_sums, own_error);
}

void Ranks::sum(VectorOut values) const {
  agree_on(values.size(), "");
  exchange(values);
}

Matrix Ranks::stack(const MatrixView& rows) const {
  Vector counts = Vector::Unit(size(), rank()) * rows.rows();
  sum(counts);
  Matrix all = Matrix::Zero(static_cast<Index>(counts.sum()), rows.cols());
  all.middleRows(static_cast<Index>(counts.head(rank()).sum()), rows.rows()) = rows;
  sum(Eigen::Map<Vector>(all.data(), all.size()));
  return all;
}

}  // namespace divfit
