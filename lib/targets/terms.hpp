// Sums a scalar formula over operands, and finds its partial derivatives with a Jet for each term.
#pragma once

#include <algorithm>
#include <limits>
#include <string_view>
#include <utility>

#include "divfit/targets/densities.hpp"
#include "lib/core/checks.hpp"

namespace divfit::sums {

using autodiff::Operand;

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

inline double entry(const Operand& operand, Index i) {
  return operand.values[operand.scalar ? 0 : i];
}

inline void add_partial(const Operand& operand, Index i, double partial) {
  if (operand.partials != nullptr) operand.partials[operand.scalar ? 0 : i] += partial;
}

inline bool wants_partials(Operands operands) {
  return std::ranges::any_of(operands, [](const Operand& x) { return x.partials != nullptr; });
}

inline void clear_partials(Operands operands) {
  for (const Operand& operand : operands) {
    if (operand.partials != nullptr) std::fill_n(operand.partials, operand.size, 0.0);
  }
}

// The size that the vectors share, or 1 if there are none.
inline Index count_terms(std::string_view function, Operands operands) {
  Index count = -1;
  for (const Operand& operand : operands) {
    if (operand.scalar) continue;
    if (count >= 0 && operand.size != count) {
      reject("{}: argument {} has {} entries, but an earlier one has {}", function,
             &operand - operands.data() + 1, operand.size, count);
    }
    count = operand.size;
  }
  return count < 0 ? 1 : count;
}

// weight · Σ formula(operands at i) over `count` terms, adding to the partials. The first `data`
// operands are counts, which stay doubles.
template <std::size_t arity, std::size_t data = 0, class Formula>
double add_terms(Operands operands, Index count, double weight, const Formula& formula) {
  using Local = ceres::Jet<double, arity - data>;
  return [&]<std::size_t... d, std::size_t... k>(std::index_sequence<d...>,
                                                 std::index_sequence<k...>) {
    double sum = 0;
    const bool wanted = wants_partials(operands);
    for (Index i = 0; i < count; ++i) {
      if (!wanted) {
        sum += formula(entry(operands[d], i)..., entry(operands[data + k], i)...);
        continue;
      }
      const Local term =
          formula(entry(operands[d], i)..., Local(entry(operands[data + k], i), k)...);
      sum += term.a;
      (add_partial(operands[data + k], i, weight * term.v[k]), ...);
    }
    return weight * sum;
  }(std::make_index_sequence<data>{}, std::make_index_sequence<arity - data>{});
}

// The same for a part of a density that involves only `operands`, such as its normalising constant.
// It is computed once if they are all scalars.
template <std::size_t arity, class Formula>
double add_shared_terms(Operands operands, Index count, const Formula& formula) {
  const bool shared = std::ranges::all_of(operands, &Operand::scalar);
  return add_terms<arity>(operands, shared ? 1 : count, shared ? count : 1, formula);
}

}  // namespace divfit::sums
