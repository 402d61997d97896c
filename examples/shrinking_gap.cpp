// One posterior, three families: the gap shrinks as the family comes to fit its tilt and its bend.
#include <divfit/divfit.hpp>
#include <iostream>

int main() {
  using namespace divfit;

  // x ~ N(0, 1) and y ~ N(x + x²/2, 0.5²)
  const Posterior ridge{{real("x"), real("y")}, [](const auto& z) {
                          const auto x = z.scalar("x");
                          const auto residual = z.scalar("y") - x - 0.5 * x * x;
                          return -0.5 * x * x - 2.0 * residual * residual;
                        }};

  std::cout << "diagonal Gaussian: "
            << fit(ridge, GaussianFamily{{.covariance = Covariance::diagonal}}).gap << '\n';
  std::cout << "full Gaussian:     " << fit(ridge, GaussianFamily{}).gap << '\n';
  std::cout << "three Gaussians:   " << fit(ridge, MixtureFamily{GaussianFamily{}, {.k = 3}}).gap
            << '\n';
}
