// A user's program that fits a table. It fails if an answer is wrong.
#include <cmath>
#include <iostream>

#include "divfit/divfit.hpp"

bool fits_a_posterior();

int main() {
  using namespace divfit;
  const Fit result = fit(Table::from_counts({1, 2, 3, 2, 1}), BinomialFamily{{.n = 4}});
  std::cout << result;
  const bool is_right = std::abs(result.divergence.value - 0.036249671135) < 1e-9;
  return is_right && fits_a_posterior() ? 0 : 1;
}
