// What the benchmark needs and the divfit command does not print: the work and memory of a default
// fit to a Stan program or, given only PROGRAM, the path of its compiled library.
//   benchmark_stan_fit PROGRAM [DATA SEED THREADS]
#include <fmt/format.h>

#include <fstream>
#include <string>

#include "divfit/families/gaussian_family.hpp"
#include "divfit/posterior/fit.hpp"
#include "divfit/targets/stan.hpp"

namespace {

// getrusage would count the memory of the process that started this one.
double peak_megabytes() {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("VmHWM:")) return std::stod(line.substr(6)) / 1024;
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace divfit;
  if (argc == 2) {
    fmt::print("{}\n", compile_stan(argv[1]).string());
    return 0;
  }
  if (argc != 5) {
    fmt::print(stderr, "This program is run by tests/benchmarks/compare.\n");
    return 2;
  }
  const PosteriorFit result =
      fit(load_stan(argv[1], {.data = argv[2]}), GaussianFamily{}, ReverseKl{},
          {.seed = std::stoull(argv[3]), .threads = std::stoi(argv[4])});
  fmt::print("gradients {}\nevaluations {}\n", result.gradient_evaluations, result.evaluations);
  fmt::print("megabytes {}\n", peak_megabytes());
}
