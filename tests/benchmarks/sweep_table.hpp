// Times work at three sizes, each ten times the last. Each cell runs in its own process, for its
// peak memory.
#pragma once

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <functional>
#include <regex>

#include "divfit/core/arrays.hpp"

namespace divfit::sweep {

// Makes the input of one size, and returns the work to time. Either may refuse it by throwing
// std::invalid_argument.
using Case = std::function<std::function<void()>(Index size)>;

class Table {
 public:
  explicit Table(const std::string& pattern) : wanted_(pattern) {
    fmt::print("| Work | Small | 10x | 100x |\n|---|---|---|---|\n");
  }

  void row(const std::string& name, Index least, const Case& prepare) const {
    if (!std::regex_search(name, wanted_)) return;
    fmt::print("| {}, from {} |", name, least);
    // What is refused or too slow at one size is not tried at the next.
    std::string end;
    for (const Index size : {least, 10 * least, 100 * least}) {
      if (end.empty()) end = print_cell(prepare, size);
      if (!end.empty()) fmt::print(" {} |", end);
    }
    fmt::print("\n");
  }

 private:
  static constexpr unsigned most_seconds = 10;
  static constexpr int refusal = 2;

  // Work that starts a program is charged with that program's memory.
  static long peak_megabytes() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    if (usage.ru_maxrss == 0) getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss / 1024;
  }

  static void time_cell(const Case& prepare, Index size) {
    try {
      const std::function<void()> work = prepare(size);
      const auto start = std::chrono::steady_clock::now();
      work();
      const std::chrono::duration<double, std::milli> time =
          std::chrono::steady_clock::now() - start;
      fmt::print(" {:.2f} ms, {} MB |", time.count(), peak_megabytes());
    } catch (const std::invalid_argument&) {
      _exit(refusal);
    }
  }

  // Returns why there is no time to print, if there is none.
  static std::string print_cell(const Case& prepare, Index size) {
    std::fflush(stdout);
    const pid_t cell = fork();
    if (cell == 0) {
      setpgid(0, 0);
      alarm(most_seconds);
      time_cell(prepare, size);
      std::fflush(stdout);
      _exit(0);
    }
    int status = 0;
    waitpid(cell, &status, 0);
    if (status == 0) return "";
    if (WIFEXITED(status) && WEXITSTATUS(status) == refusal) return "refused";
    kill(-cell, SIGKILL);
    if (WTERMSIG(status) == SIGALRM) return fmt::format("over {} s", most_seconds);
    throw std::runtime_error("a cell of the sweep crashed");
  }

  std::regex wanted_;
};

}  // namespace divfit::sweep
