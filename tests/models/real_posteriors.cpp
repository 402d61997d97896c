#include "tests/models/real_posteriors.hpp"

#include <cstdlib>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

namespace divfit::test {
namespace {

using Json = nlohmann::ordered_json;

Json read_json(const std::filesystem::path& file) {
  std::ifstream stream(file);
  if (!stream) throw std::runtime_error("cannot read " + file.string());
  return Json::parse(stream);
}

Vector column(const Json& numbers) {
  Vector values(numbers.size());
  for (Index i = 0; i < values.size(); ++i) values[i] = numbers[i].get<double>();
  return values;
}

Matrix side_by_side(const std::vector<Vector>& columns) {
  Matrix matrix(columns[0].size(), columns.size());
  for (Index k = 0; k < matrix.cols(); ++k) matrix.col(k) = columns[k];
  return matrix;
}

constexpr auto flat_prior = [](const auto& z) { return z.constant(0); };

Posterior eight_schools(const Json& data, ModelOptions options) {
  const auto theta = [](const auto& z) {
    return (z.scalar("mu") + z.scalar("tau") * z.vector("eta").array()).matrix().eval();
  };
  options.derived = {{"theta", 8, theta}};
  return {{reals("eta", 8), real("mu"), positive("tau")},
          [](const auto& z) {
            return normal_log_density(z.vector("eta"), 0.0, 1.0) +
                   normal_log_density(z.scalar("mu"), 0.0, 5.0) +
                   cauchy_log_density(z.scalar("tau"), 0.0, 5.0);
          },
          [theta, y = column(data["y"]), sigma = column(data["sigma"])](const auto& z) {
            return normal_log_density(y, theta(z), sigma);
          },
          options};
}

auto normal_regression(Vector y, Matrix predictors) {
  return [y = std::move(y), predictors = std::move(predictors)](const auto& z) {
    return normal_log_density(y, linear(predictors, z.vector("beta")), z.scalar("sigma"));
  };
}

Posterior kidiq(const Json& data, ModelOptions options) {
  const Vector school = column(data["mom_hs"]);
  const Vector iq = column(data["mom_iq"]);
  return {{reals("beta", 4), positive("sigma")},
          [](const auto& z) { return cauchy_log_density(z.scalar("sigma"), 0.0, 2.5); },
          normal_regression(
              column(data["kid_score"]),
              side_by_side({Vector::Ones(iq.size()), school, iq, school.cwiseProduct(iq)})),
          std::move(options)};
}

Posterior earnings(const Json& data, ModelOptions options) {
  const Vector height = column(data["height"]);
  return {
      {reals("beta", 2), positive("sigma")},
      flat_prior,
      normal_regression(column(data["earn"]), side_by_side({Vector::Ones(height.size()), height})),
      std::move(options)};
}

Posterior kilpisjarvi(const Json& data, ModelOptions options) {
  const Vector means{{data["pmualpha"].get<double>(), data["pmubeta"].get<double>()}};
  const Vector sds{{data["psalpha"].get<double>(), data["psbeta"].get<double>()}};
  return {{real("alpha"), real("beta"), positive("sigma")},
          [means, sds](const auto& z) { return normal_log_density(z.all().head(2), means, sds); },
          [x = column(data["x"]), y = column(data["y"])](const auto& z) {
            return normal_log_density(y, linear(x, z.scalar("beta"), z.scalar("alpha")),
                                      z.scalar("sigma"));
          },
          std::move(options)};
}

Posterior autoregression(const Json& data, ModelOptions options) {
  const Vector series = column(data["y"]);
  const auto order = data["K"].get<Index>();
  Matrix lagged(series.size() - order, order);
  for (Index k = 0; k < order; ++k) lagged.col(k) = series.segment(order - 1 - k, lagged.rows());
  return {{real("alpha"), reals("beta", order), positive("sigma")},
          [](const auto& z) {
            return normal_log_density(z.scalar("alpha"), 0.0, 10.0) +
                   normal_log_density(z.vector("beta"), 0.0, 10.0) +
                   cauchy_log_density(z.scalar("sigma"), 0.0, 2.5);
          },
          [lagged, y = Vector(series.tail(lagged.rows()))](const auto& z) {
            return normal_log_density(y, linear(lagged, z.vector("beta"), z.scalar("alpha")),
                                      z.scalar("sigma"));
          },
          std::move(options)};
}

// beta1 lies in (0, 1 − alpha1), so the parameter is its share of that, with the Jacobian by hand.
Posterior garch(const Json& data, ModelOptions options) {
  const auto beta1 = [](const auto& z) { return z.scalar("share") * (1.0 - z.scalar("alpha1")); };
  options.derived = {{"beta1", beta1}};
  return {{real("mu"), positive("alpha0"), bounded("alpha1", 0, 1), bounded("share", 0, 1)},
          [](const auto& z) { return log1p(-z.scalar("alpha1")); },
          [beta1, y = column(data["y"]), first_sd = data["sigma1"].get<double>()](const auto& z) {
            const auto mu = z.scalar("mu");
            const auto alpha0 = z.scalar("alpha0");
            const auto alpha1 = z.scalar("alpha1");
            const auto persistence = beta1(z);
            auto variance = z.constant(first_sd * first_sd);
            auto sds = z.zeros(y.size());
            for (Index t = 0; t < y.size(); ++t) {
              sds[t] = sqrt(variance);
              const auto shock = y[t] - mu;
              variance = alpha0 + alpha1 * (shock * shock) + persistence * variance;
            }
            return normal_log_density(y, mu, sds);
          },
          options};
}

Posterior gauss_mix(const Json& data, ModelOptions options) {
  return {{ordered("mu", 2), positives("sigma", 2), bounded("theta", 0, 1)},
          [](const auto& z) {
            return normal_log_density(z.vector("mu"), 0.0, 2.0) +
                   normal_log_density(z.vector("sigma"), 0.0, 2.0) +
                   beta_log_density(z.scalar("theta"), 5.0, 5.0);
          },
          [y = column(data["y"])](const auto& z) {
            const auto mu = z.vector("mu");
            const auto sigma = z.vector("sigma");
            const auto first = log(z.scalar("theta"));
            const auto second = log1p(-z.scalar("theta"));
            auto total = z.constant(0);
            for (const double value : y) {
              total += log_sum_exp(first + normal_log_density(value, mu[0], sigma[0]),
                                   second + normal_log_density(value, mu[1], sigma[1]));
            }
            return total;
          },
          std::move(options)};
}

Posterior diamonds(const Json& data, ModelOptions options) {
  const Json& rows = data["X"];
  Matrix centred(rows.size(), rows[0].size() - 1);
  for (Index i = 0; i < centred.rows(); ++i) centred.row(i) = column(rows[i]).tail(centred.cols());
  for (auto predictor : centred.colwise()) predictor.array() -= predictor.mean();
  return {{reals("b", centred.cols()), real("Intercept"), positive("sigma")},
          [](const auto& z) {
            return normal_log_density(z.vector("b"), 0.0, 1.0) +
                   student_t_log_density(z.scalar("Intercept"), 3.0, 8.0, 10.0) +
                   student_t_log_density(z.scalar("sigma"), 3.0, 0.0, 10.0) + std::numbers::ln2;
          },
          [centred, y = column(data["Y"])](const auto& z) {
            return normal_log_density(y, linear(centred, z.vector("b"), z.scalar("Intercept")),
                                      z.scalar("sigma"));
          },
          std::move(options)};
}

Posterior radon(const Json& data, ModelOptions options) {
  const Eigen::ArrayXi county = column(data["county_idx"]).cast<int>().array() - 1;
  return {
      {reals("alpha_raw", data["J"].get<Index>()), real("beta"), real("mu_alpha"),
       positive("sigma_alpha"), positive("sigma_y")},
      [](const auto& z) {
        return normal_log_density(z.vector("alpha_raw"), 0.0, 1.0) +
               normal_log_density(z.scalar("sigma_alpha"), 0.0, 1.0) +
               normal_log_density(z.scalar("sigma_y"), 0.0, 1.0) +
               normal_log_density(z.scalar("beta"), 0.0, 10.0) +
               normal_log_density(z.scalar("mu_alpha"), 0.0, 10.0);
      },
      [county, floor = column(data["floor_measure"]),
       y = column(data["log_radon"])](const auto& z) {
        const auto alpha =
            (z.scalar("mu_alpha") + z.scalar("sigma_alpha") * z.vector("alpha_raw").array()).eval();
        return normal_log_density(y, linear(floor, z.scalar("beta"), alpha(county)),
                                  z.scalar("sigma_y"));
      },
      std::move(options)};
}

Posterior wells(const Json& data, ModelOptions options) {
  const Matrix predictors =
      side_by_side({column(data["dist"]) / 100, column(data["arsenic"]), column(data["educ"]) / 4});
  return {{real("alpha"), reals("beta", 3)},
          flat_prior,
          [predictors, switched = column(data["switched"])](const auto& z) {
            return bernoulli_logit_log_mass(
                switched, linear(predictors, z.vector("beta"), z.scalar("alpha")));
          },
          std::move(options)};
}

}  // namespace

bool have_real_posteriors() {
  const char* folder = std::getenv("DIVFIT_POSTERIORS");
  return folder != nullptr && *folder != '\0';
}

RealPosterior real_posterior(const std::string& name, Differentiation differentiation) {
  static const std::map<std::string, Posterior (*)(const Json&, ModelOptions)> builders = {
      {"eight_schools", eight_schools},
      {"kidiq", kidiq},
      {"earnings", earnings},
      {"kilpisjarvi", kilpisjarvi},
      {"arK", autoregression},
      {"garch", garch},
      {"gauss_mix", gauss_mix},
      {"diamonds", diamonds},
      {"radon", radon},
      {"wells", wells}};
  if (!have_real_posteriors()) throw std::runtime_error("DIVFIT_POSTERIORS is not set");
  const std::filesystem::path folder = std::getenv("DIVFIT_POSTERIORS");
  const Json entry = read_json(folder / "../reference.json").at(name);
  const auto data = folder / std::filesystem::path(entry["data"].get<std::string>()).filename();
  std::vector<ReferenceMoments> reference;
  for (const auto& [parameter, moments] : entry["parameters"].items()) {
    reference.push_back({parameter, moments["mean"].get<double>(), moments["sd"].get<double>()});
  }
  return {
      builders.at(name)(read_json(data), {.thread_safe = true, .differentiation = differentiation}),
      std::move(reference),
      entry["log_evidence"].get<double>(),
      entry["best_gaussian_elbo"].get<double>(),
      entry["log_density_at_0_1"].get<double>(),
      data,
      std::filesystem::path(DIVFIT_STAN_PROGRAMS) / (name + ".stan")};
}

}  // namespace divfit::test
