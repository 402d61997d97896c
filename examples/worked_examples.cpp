// Small measures that can be checked by hand, and what each of them teaches.
#include <iostream>

#include "divfit/divfit.hpp"

using namespace divfit;

namespace {

void show(const Distribution& p, const Distribution& q,
          const std::vector<AnyDivergence>& divergences, Unit unit = Unit::nats) {
  std::cout << "  " << p << " against " << q << '\n';
  for (const AnyDivergence& divergence : divergences) {
    std::cout << "    " << divergence->name() << ": " << measure(p, q, divergence, {.unit = unit})
              << '\n';
  }
}

}  // namespace

int main() {
  std::cout << "Five cards: the binomial is nearer than the uniform by every measure (nats)\n";
  const auto cards = Table::from_counts({1, 2, 3, 2, 1});
  const std::vector<AnyDivergence> several = {ForwardKl{}, ReverseKl{},     JensenShannon{},
                                              Hellinger{}, Bhattacharyya{}, Wasserstein{1}};
  show(cards, DiscreteUniform{0, 4}, several);
  show(cards, Binomial{4, 0.5}, several);

  std::cout << "\nThe direction of KL changes the winner (bits)\n";
  const auto two_peaks = Table::from_probabilities({0.495, 0.01, 0.495});
  const std::vector<AnyDivergence> both_ways = {ForwardKl{}, ReverseKl{}, JensenShannon{}};
  show(two_peaks, Table::from_probabilities({0.99, 0.01, 0}), both_ways, Unit::bits);
  show(two_peaks, Table::from_counts({1, 1, 1}), both_ways, Unit::bits);

  std::cout << "\nKL is not a distance: two steps cost less than one (bits)\n";
  const auto a = Table::from_probabilities({0.5, 0.5});
  const auto b = Table::from_probabilities({0.9, 0.1});
  const auto c = Table::from_probabilities({0.99, 0.01});
  show(a, b, both_ways, Unit::bits);
  show(b, c, {ForwardKl{}}, Unit::bits);
  show(a, c, {ForwardKl{}}, Unit::bits);

  std::cout << "\nCross-entropy is entropy plus KL (bits)\n";
  const auto code = Table::from_counts({2, 1, 1});
  std::cout << "  entropy: " << entropy(code, {.unit = Unit::bits}) << '\n';
  show(code, Table::from_counts({1, 1, 2}), {ForwardKl{}, CrossEntropy{}}, Unit::bits);

  std::cout << "\nWithout overlap, only Wasserstein sees how far (nats)\n";
  for (const double start : {10, 20}) {
    show(Uniform{0, 5}, Uniform{start, start + 5}, {Hellinger{}, JensenShannon{}, Wasserstein{1}});
  }
}
