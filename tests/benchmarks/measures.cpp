// Our side of sections/measures.py.
#include <cmath>
#include <vector>

#include "divfit/distributions/samples.hpp"
#include "divfit/divergences/frechet.hpp"
#include "divfit/divergences/hellinger.hpp"
#include "divfit/divergences/jensen_shannon.hpp"
#include "divfit/divergences/kl.hpp"
#include "divfit/divergences/logits.hpp"
#include "divfit/divergences/mmd.hpp"
#include "divfit/divergences/wasserstein.hpp"
#include "divfit/transport/sinkhorn.hpp"
#include "lib/core/parallel.hpp"
#include "lib/numerics/linear_algebra.hpp"
#include "tests/benchmarks/driver.hpp"

namespace divfit {
namespace {

using driver::Job;

MeasureOptions options_of(const Job& job) { return {.threads = job.threads()}; }

void time_tables(const Job& job, const Divergence& divergence) {
  const Table p = Table::from_probabilities(job.vector("p"));
  const Table q = Table::from_probabilities(job.vector("q"));
  const MeasureOptions options = options_of(job);
  driver::time([&] { return measure(p, q, divergence, options).value; });
  driver::report("dot", driver::best_seconds([&] {
                   with_threads(options.threads,
                                [&] { multiply_at_b(p.probabilities(), q.probabilities()); });
                 }));
}

// Unweighted samples keep nothing from one call to the next, so each call sorts afresh.
void time_samples(const Job& job, const Divergence& divergence) {
  const Samples x(job.matrix("x"));
  const Samples y(job.matrix("y"));
  const MeasureOptions options = options_of(job);
  driver::time([&] { return measure(x, y, divergence, options).value; });
}

void time_frechet(const Job& job) {
  const Matrix means = job.matrix("means");
  const Matrix first = job.matrix("first");
  const Matrix second = job.matrix("second");
  const MeasureOptions options = options_of(job);
  driver::time([&] { return frechet(means.col(0), first, means.col(1), second, options).value; });
}

void time_logits(const Job& job) {
  const LogitMatrix<float> p = job.matrix("p").cast<float>();
  const LogitMatrix<float> q = job.matrix("q").cast<float>();
  std::vector<float> gradient(q.size());
  const LogitOptions<float> options{
      .temperature = 2,
      .q_gradient = job.number("gradient") > 0 ? gradient.data() : nullptr,
      .threads = job.threads()};
  driver::time([&] { return kl_from_logits(p, q, options).sum(); });
}

void time_sinkhorn(const Job& job) {
  const Samples x(job.matrix("x"));
  const Samples y(job.matrix("y"));
  const double epsilon = job.number("epsilon");
  const SinkhornOptions options{.threads = job.threads()};
  driver::time([&] { return sinkhorn(x, y, 2, epsilon, options).cost; });
}

void time_product(const Job& job) {
  const Matrix a = job.matrix("a");
  const int threads = job.threads();
  driver::time([&] {
    double corner = 0;
    with_threads(threads, [&] { corner = multiply(a, a)(0, 0); });
    return corner;
  });
}

}  // namespace
}  // namespace divfit

int main(int argc, char** argv) {
  using namespace divfit;
  return driver::run(
      argc, argv,
      {{"kl", [](const Job& job) { time_tables(job, ForwardKl{}); }},
       {"js", [](const Job& job) { time_tables(job, JensenShannon{}); }},
       {"hellinger", [](const Job& job) { time_tables(job, Hellinger{}); }},
       {"wasserstein", [](const Job& job) { time_samples(job, Wasserstein{job.number("order")}); }},
       {"mmd", [](const Job& job) { time_samples(job, Mmd{job.number("gamma")}); }},
       {"frechet", time_frechet},
       {"logits", time_logits},
       {"sinkhorn", time_sinkhorn},
       {"product", time_product}});
}
