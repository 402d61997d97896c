// The accuracy of default fits to the ten real posteriors, over many seeds.
// Usage: DIVFIT_POSTERIORS=DATA benchmark_posterior_accuracy [SEEDS [NAME…]]
// It fails unless 95% of the seeds on each are accurate, with the ELBO within 0.05 of the best.
#include <fmt/format.h>

#include <chrono>
#include <string>
#include <vector>

#include "divfit/families/gaussian_family.hpp"
#include "tests/posterior/accuracy.hpp"

namespace {

using namespace divfit;

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

bool study(const std::string& name, int seeds) {
  const test::RealPosterior real = test::real_posterior(name);
  int accurate = 0;
  int best_elbo = 0;
  test::SummaryErrors worst;
  double mean_shortfall = 0;
  double worst_elbo = 0;
  double worst_evidence = 0;
  std::vector<double> gradients;
  std::vector<double> evaluations;
  std::vector<double> milliseconds;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    const auto began = std::chrono::steady_clock::now();
    const PosteriorFit result = fit(real.posterior, GaussianFamily{}, ReverseKl{}, {.seed = seed});
    const std::chrono::duration<double, std::milli> spent =
        std::chrono::steady_clock::now() - began;

    const test::SummaryErrors errors = test::summary_errors(result, real);
    const double shortfall = real.best_gaussian_elbo - result.elbo.value;
    accurate += errors.is_accurate() && result.status == Status::converged ? 1 : 0;
    best_elbo += std::abs(shortfall) <= 0.05 ? 1 : 0;
    worst = {std::max(worst.mean, errors.mean), std::max(worst.sd, errors.sd)};
    mean_shortfall += shortfall / seeds;
    worst_elbo = std::max(worst_elbo, std::abs(shortfall));
    worst_evidence =
        std::max(worst_evidence, std::abs(result.log_evidence.value - real.log_evidence));
    gradients.push_back(result.gradient_evaluations);
    evaluations.push_back(result.evaluations);
    milliseconds.push_back(spent.count());
  }
  fmt::print("{:<14}{:>9}{:>7.2f}{:>7.2f}{:>9}{:>8.3f}{:>8.3f}{:>10.3f}{:>11.0f}{:>8.0f}{:>9.1f}\n",
             name, accurate, worst.mean, worst.sd, best_elbo, mean_shortfall, worst_elbo,
             worst_evidence, median(gradients), median(evaluations), median(milliseconds));
  return 20 * std::min(accurate, best_elbo) >= 19 * seeds;
}

}  // namespace

int main(int argc, char** argv) {
  const int seeds = argc > 1 ? std::atoi(argv[1]) : 20;
  if (!test::have_real_posteriors() || seeds < 1) {
    fmt::print(stderr, "usage: DIVFIT_POSTERIORS=DATA {} [SEEDS [NAME...]]\n", argv[0]);
    return 2;
  }
  std::vector<std::string> names(argv + std::min(argc, 2), argv + argc);
  if (names.empty())
    names.assign(test::real_posterior_names.begin(), test::real_posterior_names.end());
  fmt::print(
      "                 seeds  worst error    seeds    ELBO error     worst     median of\n"
      "posterior     accurate   mean     SD  ELBO ok    mean   worst  evidence  gradients     all  "
      "     ms\n");
  bool passed = true;
  for (const std::string& name : names) passed = study(name, seeds) && passed;
  return passed ? 0 : 1;
}
