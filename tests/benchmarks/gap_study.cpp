// How often the reported gap and evidence are right, on targets with known answers.
//   benchmark_gap_study [SEEDS [RANDOM_TARGETS]]
#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <string>

#include "divfit/assess/assess.hpp"
#include "tests/support/random_targets.hpp"

namespace {

using namespace divfit;

struct Tally {
  int runs = 0;
  int close = 0;
  int covered = 0;
  int confidently_wrong = 0;
  double evaluations = 0;

  // `truth` is the gap; the true evidence is 0. The known gaps have six decimals.
  void add(const Assessment& result, const Estimate& estimate, double truth) {
    const double miss = std::abs(estimate.value - truth);
    const bool is_trusted = result.verdict == Verdict::exact || result.verdict == Verdict::reliable;
    ++runs;
    close += miss <= std::max(0.05, 0.05 * truth);
    covered += miss <= 2 * estimate.error + 1e-6;
    confidently_wrong += is_trusted && miss > 0.1 && miss > 4 * estimate.error;
    evaluations += result.gap_evaluations;
  }

  void print(const std::string& label) const {
    fmt::print("| {} | {} | {} | {} | {} | {:.0f} |\n", label, runs, close, covered,
               confidently_wrong, evaluations / std::max(runs, 1));
    std::fflush(stdout);
  }
};

constexpr const char* tally_heading =
    "| Target | Runs | Close | Within two errors | Trusted but wrong | Evaluations |\n"
    "|---|---|---|---|---|---|\n";

void study_known_gaps(int seeds) {
  fmt::print("{}", tally_heading);
  for (const known::Case& row : known::cases()) {
    Tally tally;
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
      const Assessment result = assess(row.posterior, row.q, {.seed = seed});
      tally.add(result, result.gap, row.gap);
    }
    tally.print(row.name);
  }
}

// q sits on one mode, so each of the others should be reported as missed.
bool reports_every_mode(const Assessment& result, const known::RandomTarget& target) {
  return std::all_of(target.centres.begin() + 1, target.centres.end(), [&](const Vector& centre) {
    return std::ranges::any_of(result.missed_modes, [&](const MissedMode& mode) {
      return (mode.location - centre).norm() < 2;
    });
  });
}

void study_random_targets(int count) {
  std::array<Tally, 2> by_search;
  fmt::print("\nTargets, of {}, with a mode that was not found:\n\n", count);
  fmt::print("| Dimension | Separation 6 | 12 | 24 |\n|---|---|---|---|\n");
  for (const Index dimension : {1, 2, 5, 10, 20, 50}) {
    fmt::print("| {} |", dimension);
    for (const int separation : {6, 12, 24}) {
      int incomplete = 0;
      for (std::uint64_t seed = 0; seed < count; ++seed) {
        Random random(seed, 100 * dimension + separation);
        const auto target = known::random_target(dimension, separation,
                                                 static_cast<known::Shape>(seed % 3), random);
        const Gaussian q = Gaussian::diagonal(target.centres[0], target.widths[0]);
        const Assessment result = assess(target.posterior, q, {.seed = seed});
        const bool found_all = reports_every_mode(result, target);
        incomplete += !found_all;
        by_search[found_all].add(result, result.log_evidence, 0);
      }
      fmt::print(" {} |", incomplete);
    }
    fmt::print("\n");
    std::fflush(stdout);
  }
  fmt::print("\nTheir log evidence:\n\n{}", tally_heading);
  by_search[1].print("every mode found");
  by_search[0].print("a mode not found");
}

}  // namespace

int main(int count, char** arguments) {
  study_known_gaps(count > 1 ? std::stoi(arguments[1]) : 100);
  study_random_targets(count > 2 ? std::stoi(arguments[2]) : 30);
}
