// The main job in four parts: rank two families, fit real counts, see what the direction of KL
// does, and approximate a posterior with its gap.
#include <divfit/divfit.hpp>
#include <iostream>

using namespace divfit;

void five_cards() {
  std::cout << "1. Uniform or binomial, for five cards drawn with weights 1, 2, 3, 2, 1\n";
  const auto cards = Table::from_counts({1, 2, 3, 2, 1});
  std::cout << compare(cards, {DiscreteUniformFamily{}, BinomialFamily{{.n = 4}}});
}

void saxony() {
  std::cout << "\n2. Boys in 6,115 Saxon families of twelve (Geissler, 1889)\n";
  const auto boys =
      Table::from_counts({3, 24, 104, 286, 670, 1033, 1343, 1112, 829, 478, 181, 45, 7});
  std::cout << fit(boys, BinomialFamily{{.n = 12}}, ForwardKl{});
  std::cout << fit(boys, BinomialFamily{{.n = 12}}, ReverseKl{});
}

void two_modes() {
  const Mixture target{{0.6, 0.4}, {Gaussian{-3, 1}, Gaussian{3, 0.7}}};
  std::cout << "\n3. Two modes: " << target << '\n';
  std::cout << "Forward KL covers both: " << fit(target, GaussianFamily{}, ForwardKl{});
  std::cout << "Reverse KL takes the heavier: " << fit(target, GaussianFamily{}, ReverseKl{});
  std::cout << "A mixture recovers it: "
            << fit(target, MixtureFamily{GaussianFamily{}, {.k = 2}}, ReverseKl{});
}

void eight_schools() {
  std::cout << "\n4. Coaching effects in eight schools (Rubin, 1981)\n";
  const Vector effects{{28, 8, -3, 7, -1, 1, 18, 12}};
  const Vector errors{{15, 10, 16, 11, 9, 11, 10, 18}};
  const Posterior schools{{real("mu"), positive("tau"), reals("eta", 8)}, [&](const auto& z) {
                            const auto mu = z.scalar("mu");
                            const auto tau = z.scalar("tau");
                            const auto eta = z.vector("eta");
                            auto sum = normal_log_density(mu, 0.0, 5.0) +
                                       student_t_log_density(tau, 1.0, 0.0, 5.0);
                            for (Index j = 0; j < 8; ++j) {
                              sum += normal_log_density(eta[j], 0.0, 1.0) +
                                     normal_log_density(effects[j], mu + tau * eta[j], errors[j]);
                            }
                            return sum;
                          }};
  std::cout << fit(schools, GaussianFamily{});
}

int main() {
  five_cards();
  saxony();
  two_modes();
  eight_schools();
}
