#include "lib/transport/sorted_atoms.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "lib/core/parallel.hpp"
#include "lib/kernels/f_sums.hpp"

namespace divfit {
namespace {

// Calls move(mass, distance) for each piece of the plan.
template <class Move>
void match_quantiles(const SortedAtoms& p, const SortedAtoms& q, Move move) {
  const Index p_count = p.values.size();
  const Index q_count = q.values.size();
  // Equal masses are counted in whole units, which keeps the subtractions below exact.
  const bool are_equal = p.masses.size() + q.masses.size() == 0;
  if (are_equal && p_count == q_count) {
    for (Index i = 0; i < p_count; ++i) move(1.0 / p_count, std::abs(p.values[i] - q.values[i]));
    return;
  }
  const double total = are_equal ? static_cast<double>(p_count) * q_count : 1;
  const double unit = 1 / total;
  const double p_each = total / p_count;
  const double q_each = total / q_count;
  const auto p_mass = [&](Index i) { return p.masses.size() > 0 ? p.masses[i] : p_each; };
  const auto q_mass = [&](Index j) { return q.masses.size() > 0 ? q.masses[j] : q_each; };
  double p_left = p_mass(0);
  double q_left = q_mass(0);
  for (Index i = 0, j = 0;;) {
    const double mass = std::min(p_left, q_left);
    if (mass > 0) move(mass * unit, std::abs(p.values[i] - q.values[j]));
    if (p_left <= q_left) {
      if (++i == p_count) return;
      p_left = p_mass(i);
      q_left -= mass;
    } else {
      if (++j == q_count) return;
      q_left = q_mass(j);
      p_left -= mass;
    }
  }
}

}  // namespace

SortedAtoms sort_atoms(Vector values, const VectorView& masses) {
  const Index count = values.size();
  if (masses.size() == 0) {
    hwy::Sorter()(values.data(), count, hwy::SortAscending());
    return {std::move(values), {}};
  }
  // Flipping these bits gives doubles the order of unsigned integers.
  constexpr std::uint64_t sign = std::uint64_t{1} << 63;
  std::vector<hwy::K64V64> pairs(count);
  for (Index i = 0; i < count; ++i) {
    const auto bits = std::bit_cast<std::uint64_t>(values[i]);
    pairs[i].key = bits & sign ? ~bits : bits | sign;
    pairs[i].value = std::bit_cast<std::uint64_t>(masses[i]);
  }
  // Sorting on the masses too fixes the order of equal values, and so the rounding.
  hwy::Sorter()(reinterpret_cast<hwy::uint128_t*>(pairs.data()), count, hwy::SortAscending());
  SortedAtoms sorted{std::move(values), Vector(count)};
  for (Index i = 0; i < count; ++i) {
    const std::uint64_t key = pairs[i].key;
    sorted.values[i] = std::bit_cast<double>(key & sign ? key ^ sign : ~key);
    sorted.masses[i] = std::bit_cast<double>(pairs[i].value);
  }
  return sorted;
}

double line_wasserstein(const SortedAtoms& p, const SortedAtoms& q, double order) {
  const Index count = p.values.size();
  if (order == 1 && count == q.values.size() && p.masses.size() + q.masses.size() == 0) {
    return sum_blocks(count, 65536,
                      [&](Index begin, Index size) {
                        return kernels::absolute_gap_sum(&p.values[begin], &q.values[begin], size);
                      }) /
           count;
  }
  // Powers are taken of distances relative to the longest, so that they stay in range.
  double longest = order == 1 ? 1 : 0;
  if (order != 1)
    match_quantiles(p, q, [&](double, double distance) { longest = std::max(longest, distance); });
  if (longest < 1e-307 || std::isinf(longest)) return longest;
  const double scale = 1 / longest;
  double sum = 0;
  match_quantiles(
      p, q, [&](double mass, double distance) { sum += mass * raised(distance * scale, order); });
  return longest * std::pow(sum, 1 / order);
}

}  // namespace divfit
