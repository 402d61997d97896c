// Maximising E[reward] − β KL(policy‖reference) is a reverse-KL fit to the unnormalised weights
// reference · exp(reward / β). The objective is β times the ELBO.
#include <divfit/divfit.hpp>
#include <iostream>

int main() {
  using namespace divfit;
  const Vector reference{{0.4, 0.3, 0.15, 0.1, 0.05}};
  const Vector rewards{{0, 1, 0.5, 3, 2}};
  const double beta = 1.5;
  const auto tilted = Table::from_logits(reference.array().log() + rewards.array() / beta);

  // A free policy reaches the tilted table; a restricted one gives up β times its gap.
  for (const Fit& policy :
       compare(tilted, {CategoricalFamily{}, BinomialFamily{{.n = 4}}}, ReverseKl{})) {
    std::cout << policy << "objective " << beta * assess(tilted, policy.distribution).elbo.value
              << "\n\n";
  }
}
