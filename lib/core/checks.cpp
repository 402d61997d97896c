#include "lib/core/checks.hpp"

#include <cmath>

namespace divfit {
namespace {

template <class Predicate>
void require_each(std::string_view argument, const MatrixView& values, std::string_view rule,
                  Predicate holds) {
  for (Index column = 0; column < values.cols(); ++column) {
    for (Index row = 0; row < values.rows(); ++row) {
      const double value = values(row, column);
      if (holds(value)) continue;
      if (values.cols() == 1) reject("{}[{}] is {}, but must be {}", argument, row, value, rule);
      reject("{}[{}, {}] is {}, but must be {}", argument, row, column, value, rule);
    }
  }
}

bool is_positive(double value) { return value > 0 && value < infinity; }

}  // namespace

void require_finite(std::string_view argument, double value) {
  if (!std::isfinite(value)) reject("{} is {}, but must be finite", argument, value);
}

void require_finite(std::string_view argument, const MatrixView& values) {
  require_each(argument, values, "finite", [](double value) { return std::isfinite(value); });
}

void require_positive(std::string_view argument, double value) {
  if (!is_positive(value)) reject("{} is {}, but must be positive and finite", argument, value);
}

void require_positive(std::string_view argument, const VectorView& values) {
  require_each(argument, values, "positive and finite", is_positive);
}

void require_non_negative(std::string_view argument, const VectorView& values) {
  require_each(argument, values, "finite and not negative",
               [](double value) { return value >= 0 && value < infinity; });
}

void require_probability(std::string_view argument, double value) {
  if (std::isnan(value) || value < 0 || value > 1) {
    reject("{} is {}, but must lie in [0, 1]", argument, value);
  }
}

void require_size(std::string_view argument, Index size, Index expected) {
  if (size != expected) reject("{} has size {}, but must have size {}", argument, size, expected);
}

void require_count(std::string_view argument, Index count, Index least, Index most) {
  if (count < least) reject("{} is {}, but must be at least {}", argument, count, least);
  if (count > most) reject("{} is {}, past the limit of {}", argument, count, most);
}

}  // namespace divfit
