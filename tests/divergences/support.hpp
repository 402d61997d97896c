// What the tests of the measures share.
#pragma once

#include <cmath>
#include <numbers>

#include "divfit/divfit.hpp"
#include "lib/numerics/linear_algebra.hpp"
#include "tests/support/expect.hpp"

namespace divfit {

inline testing::AssertionResult is_close(double actual, double expected, double relative) {
  if (actual == expected ||
      (std::isfinite(expected) && std::abs(actual - expected) <= relative * std::abs(expected)))
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << testing::PrintToString(actual) << " is not " << testing::PrintToString(expected)
         << ", but " << actual / expected - 1 << " more";
}

#define EXPECT_CLOSE(actual, expected, relative) EXPECT_TRUE(is_close(actual, expected, relative))

inline Table pmf(Numbers probabilities) {
  return Table::from_probabilities(std::move(probabilities));
}

// The same distribution, in a form for which no closed form is known.
inline Mixture disguised(const AnyDistribution& distribution) {
  return {{0.25, 0.75}, {distribution, distribution}};
}

inline Matrix random_covariance(Index dimension, Index rank, Random& random) {
  const Matrix factor = random.normals(dimension, rank);
  return multiply_a_bt(factor, factor) / rank;
}

inline Gaussian random_gaussian(Index dimension, Random& random) {
  const Vector mean = 0.3 * random.normals(dimension, 1);
  return Gaussian::full(mean, random_covariance(dimension, 8 * dimension, random));
}

// Runs `test` on each instruction set that is compiled in and that this machine has.
void on_each_instruction_set(const std::function<void()>& test);

}  // namespace divfit
