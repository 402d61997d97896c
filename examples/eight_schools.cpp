// The eight-schools posterior (Rubin 1981): the effect of coaching in each school, with pooling.
#include <iostream>

#include "divfit/divfit.hpp"

int main() {
  using namespace divfit;
  const Vector effects{{28, 8, -3, 7, -1, 1, 18, 12}};
  const Vector errors{{15, 10, 16, 11, 9, 11, 10, 18}};

  const auto log_prior = [](const auto& z) {
    return normal_log_density(z.scalar("mu"), 0.0, 5.0) +
           cauchy_log_density(z.scalar("tau"), 0.0, 5.0) +
           normal_log_density(z.vector("eta"), 0.0, 1.0);
  };
  const auto log_likelihood = [&](const auto& z) {
    const auto theta = z.scalar("mu") + z.scalar("tau") * z.vector("eta").array();
    return normal_log_density(effects, theta, errors);
  };
  const Posterior schools{
      {real("mu"), positive("tau"), reals("eta", 8)}, log_prior, log_likelihood};

  std::cout << fit(schools, GaussianFamily{});
}
