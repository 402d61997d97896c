// Adds Le Cam's divergence from its one function. It can then be measured, and minimised over any
// family.
#include <divfit/divfit.hpp>
#include <iostream>

int main() {
  using namespace divfit;
  const CustomFDivergence le_cam{"le-cam",
                                 [](auto t) { return (t - 1.0) * (t - 1.0) / (t + 1.0); }};

  const auto cards = Table::from_counts({1, 2, 3, 2, 1});
  std::cout << measure(cards, Binomial{4, 0.5}, le_cam) << '\n';
  std::cout << compare(cards, {BinomialFamily{}, PoissonFamily{}, DiscreteUniformFamily{}}, le_cam);
  std::cout << fit(Gamma{3, 1}, MixtureFamily{GaussianFamily{}, {.k = 2}}, le_cam);
}
