// Times every family under every divergence on each kind of target, and every measure, at three
// sizes that are each ten times the last. Each cell runs in its own process, for its peak memory.
//   benchmark_sweep [REGEX]
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <regex>

#include "divfit/distributions/kernel_density.hpp"
#include "divfit/divergences/frechet.hpp"
#include "divfit/fit/fit.hpp"
#include "tests/support/families.hpp"

namespace {
using namespace divfit;
using namespace testing_data;

constexpr unsigned most_seconds = 10;

// Makes the input of one size, and returns the work to time.
using Case = std::function<std::function<void()>(Index size)>;

void print_cell(const Case& prepare, Index size) {
  std::fflush(stdout);
  if (fork() == 0) {
    alarm(most_seconds);
    try {
      const std::function<void()> work = prepare(size);
      const auto start = std::chrono::steady_clock::now();
      work();
      const std::chrono::duration<double, std::milli> time =
          std::chrono::steady_clock::now() - start;
      rusage usage{};
      getrusage(RUSAGE_SELF, &usage);
      fmt::print(" {:.3g} ms, {} MB |", time.count(), usage.ru_maxrss / 1024);
    } catch (const std::invalid_argument&) {
      fmt::print(" refused |");
    }
    std::fflush(stdout);
    _exit(0);
  }
  int status = 0;
  wait(&status);
  if (status != 0)
    fmt::print(" {} |",
               WTERMSIG(status) == SIGALRM ? fmt::format("over {} s", most_seconds) : "CRASH");
}

AnyDistribution target_of(const std::string& kind, const Distribution& source, Index rows) {
  const Samples samples(source.draws(rows, 11));
  if (kind == "table") return samples.to_table();
  return kind == "smoothed" ? AnyDistribution(KernelDensity(samples)) : samples;
}

Mixture two_clouds(Index dimension) {
  Random random(12);
  const auto cloud = [&] {
    const Vector mean = 2 * random.normals(dimension, 1);
    return Gaussian::low_rank(mean, Vector::Ones(dimension), random.normals(dimension, 1));
  };
  return {{0.4, 0.6}, {cloud(), cloud()}};
}

}  // namespace

int main(int argc, char** argv) {
  const std::regex wanted(argc > 1 ? argv[1] : "");
  const auto row = [&](const std::string& name, Index least, const Case& prepare) {
    if (!std::regex_search(name, wanted)) return;
    fmt::print("| {}, from {} |", name, least);
    for (const Index size : {least, 10 * least, 100 * least}) print_cell(prepare, size);
    fmt::print("\n");
  };
  fmt::print("| Work | Small | 10x | 100x |\n|---|---|---|---|\n");

  const std::vector<FamilyCase> families = family_cases();
  std::vector<AnyDivergence> divergences = fitted_divergences();
  for (const AnyDivergence& divergence : divergences) {
    for (const FamilyCase& own : families) {
      for (const std::string kind : {"samples", "table", "smoothed"}) {
        row(fmt::format("fit {} to {} by {}: rows", own.label, kind, divergence->name()), 1000,
            [&](Index rows) {
              return [&, target = target_of(kind, own.member, rows)] {
                fit(target, own.family, divergence);
              };
            });
      }
    }
    for (const AnyFamily& family :
         std::vector<AnyFamily>{GaussianFamily{{.covariance = Covariance::diagonal}},
                                GaussianFamily{}, MixtureFamily(GaussianFamily{}, {.k = 2})}) {
      for (const bool is_sampled : {true, false}) {
        row(fmt::format("fit {} to {} by {}: dimensions", family->name(),
                        is_sampled ? "samples" : "a mixture", divergence->name()),
            1, [&](Index dimension) {
              const Mixture source = two_clouds(dimension);
              return [&, target = is_sampled ? target_of("samples", source, 5000) : source] {
                fit(target, family, divergence);
              };
            });
      }
    }
  }

  divergences.emplace_back(Frechet{});
  for (const AnyDivergence& divergence : divergences) {
    const auto between = [&](AnyDistribution p, AnyDistribution q) {
      return [&divergence, p = std::move(p), q = std::move(q)] { measure(p, q, divergence); };
    };
    row(fmt::format("measure {} between tables: entries", divergence->name()), 1000,
        [&](Index size) {
          return between(Table::from_counts(Random(1).uniforms(size, 1)),
                         Table::from_counts(Random(2).uniforms(size, 1)));
        });
    row(fmt::format("measure {} between samples: rows", divergence->name()), 200, [&](Index rows) {
      return between(Samples(two_clouds(4).draws(rows, 1)), Samples(two_clouds(4).draws(rows, 2)));
    });
    row(fmt::format("measure {} from a mixture: dimensions", divergence->name()), 1,
        [&](Index dimension) {
          return between(two_clouds(dimension), two_clouds(dimension).components().front());
        });
  }
}
