// Times every family under every divergence on each kind of target, every measure, the ELBO module
// and file reading, through the library and the command.
//   benchmark_sweep [REGEX]
#include <map>

#include "tests/benchmarks/sweep_interfaces.hpp"
#include "tests/benchmarks/sweep_table.hpp"
#include "tests/support/families.hpp"

namespace {
using namespace divfit;
using namespace testing_data;
using test::Regression;

sweep::Input drawn(const std::string& kind, const Distribution& source, Index rows) {
  const Samples samples(source.draws(rows, 11));
  if (kind == "a table") return {samples.to_table()};
  return {samples, kind == "smoothed samples"};
}

// The same distribution, in as many parts as an irregular target would have.
Mixture in_parts(const AnyDistribution& whole, Index count) {
  return {Vector::Constant(count, 1.0 / count), std::vector(count, whole)};
}

Mixture two_clouds(Index dimension) {
  Random random(12);
  const auto cloud = [&] {
    const Vector mean = 2 * random.normals(dimension, 1);
    return Gaussian::low_rank(mean, Vector::Ones(dimension), random.normals(dimension, 1));
  };
  return {{0.4, 0.6}, {cloud(), cloud()}};
}

template <class Interface>
struct Sweep {
  const sweep::Table& table;
  const Interface& through;

  void row(const std::string& name, Index least, const sweep::Case& prepare) const {
    table.row(fmt::format("{}: {}", Interface::name, name), least, prepare);
  }

  void fits_by_rows(const FamilyCase& own, const Divergence& divergence) const {
    const auto fits = [&](const std::string& kind, const char* size, Index least,
                          const auto& make) {
      row(fmt::format("fit {} to {} by {}: {}", own.label, kind, divergence.name(), size), least,
          [&](Index count) { return through.fit(make(count), own.family, divergence); });
    };
    for (const std::string kind : {"samples", "a table", "smoothed samples"})
      fits(kind, "rows", 1000, [&](Index rows) { return drawn(kind, own.member, rows); });
    fits("a distribution", "parts", 1,
         [&](Index parts) { return sweep::Input{in_parts(own.member, parts)}; });
    fits("a posterior", "rows", 10,
         [&](Index rows) { return Regression(rows, own.member->dimension(), true); });
  }

  void fits_by_dimensions(const std::string& label, const Family& family,
                          const Divergence& divergence) const {
    const auto fits = [&](const char* kind, const auto& make) {
      row(fmt::format("fit {} to {} by {}: dimensions", label, kind, divergence.name()), 1,
          [&](Index dimension) { return through.fit(make(dimension), family, divergence); });
    };
    fits("samples", [](Index dimension) { return drawn("samples", two_clouds(dimension), 5000); });
    fits("a mixture", [](Index dimension) { return sweep::Input{two_clouds(dimension)}; });
  }

  void measures(const Divergence& divergence) const {
    const std::string name = divergence.name();
    row(fmt::format("measure {} between tables: entries", name), 1000, [&](Index size) {
      return through.measure(Table::from_counts(Random(1).uniforms(size, 1)),
                             Table::from_counts(Random(2).uniforms(size, 1)), divergence);
    });
    row(fmt::format("measure {} from counts to a Poisson: rows", name), 10000, [&](Index rows) {
      return through.measure(Samples(Poisson(3).draws(rows, 11)), Poisson(4), divergence);
    });
    row(fmt::format("measure {} between samples: rows", name), 50, [&](Index rows) {
      return through.measure(Samples(two_clouds(4).draws(rows, 1)),
                             Samples(two_clouds(4).draws(rows, 2)), divergence);
    });
    row(fmt::format("measure {} from a mixture: dimensions", name), 1, [&](Index dimension) {
      return through.measure(two_clouds(dimension), two_clouds(dimension).components().front(),
                             divergence);
    });
  }

  void run() const {
    const std::map<std::string, AnyFamily> wide{
        {"diagonal", GaussianFamily{{.covariance = Covariance::diagonal}}},
        {"full", GaussianFamily{}},
        {"gaussians", MixtureFamily(GaussianFamily{}, {.k = 2})}};
    for (const AnyDivergence& divergence : fitted_divergences()) {
      for (const FamilyCase& own : family_cases()) fits_by_rows(own, divergence);
      for (const auto& [label, family] : wide) fits_by_dimensions(label, family, divergence);
      measures(divergence);
    }
    for (const AnyDivergence& divergence :
         std::vector<AnyDivergence>{JensenShannonDistance{}, TotalVariation{}, ChiSquared{},
                                    CrossEntropy{}, SlicedWasserstein{2}, Frechet{}, Mahalanobis{}})
      measures(divergence);

    const ReverseKl reverse;
    const Family& full = wide.at("full");
    row("fit a posterior with its gap: rows", 1000,
        [&](Index rows) { return through.fit(Regression(rows, 5), full, reverse); });
    row("fit a posterior with its gap: dimensions", 2,
        [&](Index dimension) { return through.fit(Regression(1000, dimension), full, reverse); });
  }
};

// Only the library assesses a fit that was found elsewhere.
void sweep_assessments(const Sweep<sweep::Library>& library) {
  const auto assessing = [](const Regression& target) -> sweep::Work {
    const Posterior posterior = target.posterior();
    return [posterior, q = fit(posterior, GaussianFamily{}).distribution] { assess(posterior, q); };
  };
  library.row("assess a fit: rows", 1000, [&](Index rows) { return assessing({rows, 5}); });
  library.row("assess a fit: dimensions", 2,
              [&](Index dimension) { return assessing({1000, dimension}); });
}

// Only the command reads files. The fit is the least that it can then do.
void sweep_reading(const Sweep<sweep::Command>& command) {
  const GaussianFamily diagonal{{.covariance = Covariance::diagonal}};
  const ForwardKl forward;
  const auto reading = [&](Index rows, Index columns) {
    return command.through.fit(sweep::Input{Samples(Random(14).normals(rows, columns))}, diagonal,
                               forward);
  };
  command.row("read a file: rows", 10000, [&](Index rows) { return reading(rows, 4); });
  command.row("read a file: columns", 4, [&](Index columns) { return reading(10000, columns); });
}

}  // namespace

int main(int argc, char** argv) {
  // Now, so that no cell is charged with it.
  compile_stan(Regression::stan_program());
  const sweep::Table table(argc > 1 ? argv[1] : "");
  const sweep::Library library;
  const sweep::Command command(std::filesystem::absolute(argv[0]).parent_path());
  Sweep<sweep::Library>{table, library}.run();
  sweep_assessments({table, library});
  Sweep<sweep::Command>{table, command}.run();
  sweep_reading({table, command});
  command.remove_inputs();
}
