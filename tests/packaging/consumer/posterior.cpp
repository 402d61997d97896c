// Arrays made on each side of the library's boundary are freed on the other, which goes wrong if
// the two sides' compiler flags give Eigen different allocators.
#include <cmath>
#include <iostream>

#include "divfit/divfit.hpp"

bool fits_a_posterior() {
  using namespace divfit;
  const Posterior posterior{{reals("x", 5)},
                            [](const auto& z) { return normal_log_density(z.vector("x"), 3, 2); }};
  const PosteriorFit result = fit(posterior, GaussianFamily{});
  const Samples draws(result.draws(2000));
  const Fit refit = fit(draws, MixtureFamily(GaussianFamily{}, {.k = 2}));
  const Eigen::VectorXd mean =
      parse_saved_fit(format_saved_fit(to_saved(refit))).distribution->mean();
  std::cout << result << refit;
  return std::abs(result.gap.value) < 1e-3 && (mean.array() - 3).abs().maxCoeff() < 0.3;
}
