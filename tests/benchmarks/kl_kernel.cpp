// The KL kernel's time for each entry, on one thread, beside a plain scalar loop.
#include <benchmark/benchmark.h>

#include <cmath>

#include "divfit/core/random.hpp"
#include "lib/kernels/f_sums.hpp"

namespace {

double scalar_kl(const double* p, const double* q, std::ptrdiff_t count) {
  double sum = 0;
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    if (p[i] > 0) sum += p[i] * std::log(p[i] / q[i]);
  }
  return sum;
}

void kl(benchmark::State& state, double (*sum)(const double*, const double*, std::ptrdiff_t)) {
  const divfit::Index count = state.range(0);
  const divfit::Matrix masses = divfit::Random(1).uniforms(count, 2) * (2.0 / count);
  while (state.KeepRunning())
    benchmark::DoNotOptimize(sum(masses.col(0).data(), masses.col(1).data(), count));
  state.counters["per_entry"] = {
      static_cast<double>(count),
      benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

}  // namespace

// The library's macros use __COUNTER__, which Clang reports as an extension.
int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  for (auto* added : {benchmark::RegisterBenchmark("kernel", kl, divfit::kernels::kl_sum),
                      benchmark::RegisterBenchmark("scalar_loop", kl, scalar_kl)}) {
    added->Arg(100)->Arg(10'000)->Arg(10'000'000);
  }
  benchmark::RunSpecifiedBenchmarks();
}
