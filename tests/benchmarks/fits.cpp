// divfit's side of the peer benchmark on fits.
#include "divfit/distributions/mixture.hpp"
#include "divfit/distributions/samples.hpp"
#include "divfit/families/binomial_family.hpp"
#include "divfit/families/gaussian_family.hpp"
#include "divfit/families/mixture_family.hpp"
#include "divfit/fit/fit.hpp"
#include "divfit/posterior/fit.hpp"
#include "tests/benchmarks/driver.hpp"
#include "tests/models/regression.hpp"

namespace {
using namespace divfit;
using driver::Job;

// Each value is the mean log likelihood. Building the target is part of the time.
Fit fit_mixture(const Job& job, const Matrix& points, Index k, bool is_full) {
  const GaussianFamily gaussians{{.covariance = is_full ? Covariance::full : Covariance::diagonal}};
  return fit(Samples(points), MixtureFamily(gaussians, {.k = k}), ForwardKl{},
             {.threads = job.threads()});
}

void mixture(const Job& job) {
  const Matrix points = job.matrix("points");
  const auto k = static_cast<Index>(job.number("k"));
  const bool is_full = job.number("full") != 0;
  driver::time([&] { return -fit_mixture(job, points, k, is_full).divergence.value; });
}

// From a fit to a tenth of the rows, so that all the work is passes over the rows, and is counted.
void mixture_passes(const Job& job) {
  const Matrix points = job.matrix("points");
  const auto k = static_cast<Index>(job.number("k"));
  const AnyDistribution start =
      fit_mixture(job, points.topRows(points.rows() / 10), k, true).distribution;
  const Samples samples(points);
  const MixtureFamily family(GaussianFamily{}, {.k = k});
  driver::time([&] { return fit(samples, family, ForwardKl{}, {.start = start}).evaluations; });
}

// Problem i is in the file `points<i>`.
void many_mixtures(const Job& job) {
  const Matrix settings = job.matrix("settings");
  Vector values(settings.rows());
  const auto start = std::chrono::steady_clock::now();
  for (Index i = 0; i < values.size(); ++i) {
    values[i] = -fit_mixture(job, job.matrix(fmt::format("points{}", i)),
                             static_cast<Index>(settings(i, 0)), settings(i, 1) != 0)
                     .divergence.value;
  }
  driver::report("seconds",
                 std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  driver::report("value", values.mean());
  driver::report("values", values);
}

void binomial(const Job& job) {
  const Vector values = job.vector("values");
  driver::time([&] {
    const Fit result = fit(Samples::of(values), BinomialFamily{});
    return -(*result.bic - 2 * std::log(values.size())) / (2 * values.size());
  });
}

void small_table(const Job& job) {
  const Table table = Table::from_counts(job.vector("counts"));
  const BinomialFamily family{{.n = table.size() - 1}};
  driver::time(
      [&] { return fit(table, family, ReverseKl{}, {.threads = job.threads()}).divergence.value; });
}

void posterior(const Job& job) {
  const Posterior model = test::Regression(static_cast<Index>(job.number("rows")), 10).posterior();
  driver::time([&] {
    return fit(model, GaussianFamily{}, ReverseKl{}, {.threads = job.threads()}).elbo.value;
  });
}

}  // namespace

int main(int argc, char** argv) {
  return driver::run(argc, argv,
                     {{"mixture", mixture},
                      {"mixture_passes", mixture_passes},
                      {"many_mixtures", many_mixtures},
                      {"binomial", binomial},
                      {"posterior", posterior},
                      {"small_table", small_table}});
}
