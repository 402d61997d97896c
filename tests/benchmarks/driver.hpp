// The C++ side of the peer benchmark. harness.py runs `benchmark_NAME JOB FOLDER THREADS`, with
// each input in a file of FOLDER, and reads back lines of a name and numbers.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <fstream>
#include <functional>
#include <map>
#include <string>

#include "divfit/core/arrays.hpp"

namespace divfit::driver {

class Job {
 public:
  Job(std::string folder, int threads) : folder_(std::move(folder)), threads_(threads) {}

  int threads() const { return threads_; }

  Matrix matrix(const std::string& name) const {
    std::ifstream file;
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.open(folder_ + "/" + name, std::ios::binary);
    std::int64_t shape[2];
    file.read(reinterpret_cast<char*>(shape), sizeof shape);
    Matrix values(shape[0], shape[1]);
    file.read(reinterpret_cast<char*>(values.data()), values.size() * sizeof(double));
    return values;
  }
  Vector vector(const std::string& name) const { return matrix(name); }
  double number(const std::string& name) const { return matrix(name)(0, 0); }

 private:
  std::string folder_;
  int threads_;
};

// Reaches Python as `extras[name]`.
inline void report(const std::string& name, const VectorView& values) {
  fmt::print("{}", name);
  for (const double value : values) fmt::print(" {}", value);
  fmt::print("\n");
}

inline void report(const std::string& name, double value) { fmt::print("{} {}\n", name, value); }

// The best of at least two runs, and of as many more as fit in 0.3 s.
inline double best_seconds(const std::function<void()>& work) {
  using Clock = std::chrono::steady_clock;
  double best = infinity;
  double spent = 0;
  for (int run = 0; run < 2 || spent < 0.3; ++run) {
    const auto start = Clock::now();
    work();
    const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
    best = std::min(best, seconds);
    spent += seconds;
  }
  return best;
}

// Reports the time of `work`, and the value that it returns. Each job calls this once.
inline void time(const std::function<double()>& work) {
  double value = 0;
  report("seconds", best_seconds([&] { value = work(); }));
  report("value", value);
}

using Jobs = std::map<std::string, std::function<void(const Job&)>>;

inline int run(int argc, char** argv, const Jobs& jobs) {
  if (argc != 4 || !jobs.contains(argv[1])) {
    fmt::print(stderr, "This program is run by tests/benchmarks/compare.\n");
    return 2;
  }
  jobs.at(argv[1])(Job(argv[2], std::stoi(argv[3])));
  return 0;
}

}  // namespace divfit::driver
