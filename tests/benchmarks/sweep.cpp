// Times every family under every divergence on each kind of target, every measure and the ELBO
// module, through the library and the command.
//   benchmark_sweep [REGEX]
#include <fmt/os.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <map>

#include "divfit/assess/assess.hpp"
#include "divfit/distributions/kernel_density.hpp"
#include "divfit/divergences/frechet.hpp"
#include "divfit/fit/fit.hpp"
#include "divfit/posterior/fit.hpp"
#include "tests/benchmarks/sweep_table.hpp"
#include "tests/support/families.hpp"
#include "tests/support/known_targets.hpp"

namespace {
using namespace divfit;
using namespace testing_data;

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

Posterior logistic_regression(Index rows, Index dimension) {
  Random random(13);
  const Matrix x = random.normals(rows, dimension) / std::sqrt(dimension);
  const Eigen::ArrayXd chance = (1 + (-x * random.normals(dimension, 1)).array().exp()).inverse();
  const Eigen::ArrayXd y = (random.uniforms(rows, 1).array() < chance).cast<double>();
  return known::posterior_of(dimension, [x, y](const VectorView& beta, VectorOut gradient) {
    const Eigen::ArrayXd logits = x * beta;
    const Eigen::ArrayXd softplus = logits.max(0) + (1 + (-logits.abs()).exp()).log();
    gradient = x.transpose() * (y - (logits - softplus).exp()).matrix() - beta;
    return (y * logits - softplus).sum() - 0.5 * beta.squaredNorm();
  });
}

void sweep_fits(const sweep::Table& table, const AnyDivergence& divergence) {
  for (const FamilyCase& own : family_cases()) {
    for (const std::string kind : {"samples", "table", "smoothed"}) {
      table.row(fmt::format("fit {} to {} by {}: rows", own.label, kind, divergence->name()), 1000,
                [&](Index rows) {
                  return [&, target = target_of(kind, own.member, rows)] {
                    fit(target, own.family, divergence);
                  };
                });
    }
  }
  const std::map<std::string, AnyFamily> families{
      {"diagonal", GaussianFamily{{.covariance = Covariance::diagonal}}},
      {"full", GaussianFamily{}},
      {"gaussians", MixtureFamily(GaussianFamily{}, {.k = 2})}};
  for (const auto& named : families) {
    for (const bool is_sampled : {true, false}) {
      table.row(fmt::format("fit {} to {} by {}: dimensions", named.first,
                            is_sampled ? "samples" : "a mixture", divergence->name()),
                1, [&](Index dimension) {
                  const Mixture source = two_clouds(dimension);
                  return [&, target = is_sampled ? target_of("samples", source, 5000) : source] {
                    fit(target, named.second, divergence);
                  };
                });
    }
  }
}

void sweep_measures(const sweep::Table& table, const AnyDivergence& divergence) {
  const auto between = [&](AnyDistribution p, AnyDistribution q) {
    return [&divergence, p = std::move(p), q = std::move(q)] { measure(p, q, divergence); };
  };
  const std::string name = divergence->name();
  table.row(fmt::format("measure {} between tables: entries", name), 1000, [&](Index size) {
    return between(Table::from_counts(Random(1).uniforms(size, 1)),
                   Table::from_counts(Random(2).uniforms(size, 1)));
  });
  table.row(fmt::format("measure {} between samples: rows", name), 50, [&](Index rows) {
    return between(Samples(two_clouds(4).draws(rows, 1)), Samples(two_clouds(4).draws(rows, 2)));
  });
  table.row(fmt::format("measure {} from a mixture: dimensions", name), 1, [&](Index dimension) {
    return between(two_clouds(dimension), two_clouds(dimension).components().front());
  });
}

void sweep_posteriors(const sweep::Table& table) {
  const auto fitting = [](Posterior posterior) {
    return [posterior = std::move(posterior)] { fit(posterior, GaussianFamily{}); };
  };
  const auto assessing = [](Posterior posterior) {
    const AnyDistribution q = fit(posterior, GaussianFamily{}).distribution;
    return [posterior = std::move(posterior), q] { assess(posterior, q); };
  };
  table.row("fit a posterior: rows", 1000,
            [&](Index rows) { return fitting(logistic_regression(rows, 5)); });
  table.row("fit a posterior: dimensions", 2,
            [&](Index dimension) { return fitting(logistic_regression(1000, dimension)); });
  table.row("assess a posterior's fit: rows", 1000,
            [&](Index rows) { return assessing(logistic_regression(rows, 5)); });
  table.row("assess a posterior's fit: dimensions", 2,
            [&](Index dimension) { return assessing(logistic_regression(1000, dimension)); });
}

void sweep_command(const sweep::Table& table, const std::filesystem::path& folder) {
  const std::string file = folder / "sweep.csv";
  const auto running = [&](const Matrix& rows, const std::string& arguments) {
    auto out = fmt::output_file(file);
    for (const auto& row : rows.rowwise()) out.print("{}\n", fmt::join(row, ","));
    return [line = fmt::format("'{}/divfit' {} 'samples:{}' >/dev/null 2>&1", folder.string(),
                               arguments, file)] {
      if (WEXITSTATUS(std::system(line.c_str())) == 2) throw std::invalid_argument(line);
    };
  };
  const std::map<std::string, std::string> spellings{{"gaussian", "gaussian"},
                                                     {"full", "gaussian"},
                                                     {"binomial", "binomial"},
                                                     {"poisson", "poisson"},
                                                     {"categorical", "categorical"},
                                                     {"discrete_uniform", "discrete-uniform"},
                                                     {"uniform", "uniform"},
                                                     {"beta", "beta"},
                                                     {"gamma", "gamma"},
                                                     {"student_t", "student-t"},
                                                     {"gaussians", "mixture(gaussian,k=2)"},
                                                     {"poissons", "mixture(poisson,k=2)"}};
  for (const AnyDivergence& divergence : fitted_divergences()) {
    const std::string name = divergence->name();
    for (const FamilyCase& own : family_cases()) {
      if (!spellings.contains(own.label)) continue;
      const std::string arguments =
          fmt::format("fit --family='{}' --divergence='{}'", spellings.at(own.label), name);
      table.row(fmt::format("command: fit {} by {}: rows", own.label, name), 1000,
                [&](Index rows) { return running(own.member->draws(rows, 11), arguments); });
    }
    const std::string arguments = fmt::format("measure --divergence='{}' 'poisson(4)'", name);
    table.row(fmt::format("command: measure {}: rows", name), 10000,
              [&](Index rows) { return running(Poisson(3).draws(rows, 11), arguments); });
  }
  const std::string reading = "fit --family='gaussian(covariance=diagonal)'";
  table.row("command: read a file: rows", 10000,
            [&](Index rows) { return running(Random(14).normals(rows, 4), reading); });
  table.row("command: read a file: columns", 4,
            [&](Index columns) { return running(Random(14).normals(10000, columns), reading); });
  std::filesystem::remove(file);
}

}  // namespace

int main(int argc, char** argv) {
  const sweep::Table table(argc > 1 ? argv[1] : "");
  for (const AnyDivergence& divergence : fitted_divergences()) {
    sweep_fits(table, divergence);
    sweep_measures(table, divergence);
  }
  sweep_measures(table, Frechet{});
  sweep_posteriors(table);
  sweep_command(table, std::filesystem::absolute(argv[0]).parent_path());
}
