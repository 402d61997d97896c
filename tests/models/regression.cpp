#include "tests/models/regression.hpp"

#include <nlohmann/json.hpp>

#include "divfit/core/random.hpp"
#include "divfit/targets/densities.hpp"
#include "divfit/targets/linear.hpp"

namespace divfit::test {

Regression::Regression(Index rows, Index dimension, bool is_bounded)
    : outcomes_(rows), coefficients_(reals("beta", dimension)) {
  if (is_bounded) coefficients_ = coefficients_.above(0).below(1);
  Random random(13);
  predictors_ = random.normals(rows, dimension) / std::sqrt(dimension);
  const Vector truth = 0.3 + 0.4 * random.uniforms(dimension, 1).array();
  for (Index i = 0; i < rows; ++i)
    outcomes_[i] = random.uniform() < logistic(predictors_.row(i).dot(truth));
}

Posterior Regression::posterior() const {
  return {{coefficients_},
          [*this](const auto& z) {
            return normal_log_density(z.all(), 0.0, 1.0) +
                   bernoulli_logit_log_mass(outcomes_, linear(predictors_, z.all()));
          },
          {.thread_safe = true}};
}

std::string Regression::stan_data() const {
  using nlohmann::json;
  const auto bound = [](double value) {
    return std::isfinite(value) ? json(value) : json(value > 0 ? "Inf" : "-Inf");
  };
  json data{{"N", predictors_.rows()},
            {"D", predictors_.cols()},
            {"least", bound(coefficients_.lower)},
            {"most", bound(coefficients_.upper)}};
  data["y"] = std::vector<int>(outcomes_.begin(), outcomes_.end());
  for (const auto& row : predictors_.rowwise())
    data["x"].push_back(std::vector<double>(row.begin(), row.end()));
  return data.dump();
}

std::filesystem::path Regression::stan_program() {
  return std::filesystem::path(DIVFIT_STAN_PROGRAMS) / "logistic.stan";
}

}  // namespace divfit::test
