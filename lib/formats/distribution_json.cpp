#include "lib/formats/distribution_json.hpp"

#include "divfit/core/limits.hpp"
#include "divfit/distributions/beta.hpp"
#include "divfit/distributions/binomial.hpp"
#include "divfit/distributions/discrete_uniform.hpp"
#include "divfit/distributions/gamma.hpp"
#include "divfit/distributions/gaussian.hpp"
#include "divfit/distributions/mixture.hpp"
#include "divfit/distributions/poisson.hpp"
#include "divfit/distributions/student_t.hpp"
#include "divfit/distributions/table.hpp"
#include "divfit/distributions/uniform.hpp"
#include "lib/core/checks.hpp"

namespace divfit {
namespace {

// A covariance loses the last bits of the factors that a Gaussian holds, so both are written.
void write_gaussian(const Gaussian& gaussian, JsonOut& json) {
  json["mean"] = json_numbers(gaussian.mean());
  const bool is_full = gaussian.form() == Gaussian::Form::full;
  // The other forms are chosen to stay linear in the dimension.
  if (gaussian.dimension() <= (is_full ? limits::dense_posterior_dimension : 256)) {
    json["covariance"] = json_rows(gaussian.covariance());
  }
  if (!is_full) {
    json["scales"] = json_numbers(gaussian.scales());
    if (gaussian.form() == Gaussian::Form::low_rank) json["factor"] = json_rows(gaussian.factor());
    return;
  }
  for (Index i = 0; i < gaussian.dimension(); ++i) {
    json["cholesky"].push_back(json_numbers(gaussian.factor().row(i).head(i + 1).transpose()));
  }
}

std::optional<Gaussian> gaussian_from_factors(const JsonField& json, const Vector& mean) {
  if (const auto lower = json.find("cholesky")) {
    return Gaussian::from_cholesky(mean, lower->matrix(mean.size(), true));
  }
  const auto scales = json.find("scales");
  if (!scales) return std::nullopt;
  const auto listed = json.find("factor");
  if (!listed) return Gaussian::diagonal(mean, scales->numbers());
  Matrix factor = listed->matrix(mean.size());
  if (factor.cols() > factor.rows()) listed->fail("has more columns than rows");
  return Gaussian::low_rank(mean, scales->numbers(), std::move(factor));
}

Gaussian read_gaussian(const JsonField& json) {
  const Vector mean = json["mean"].numbers();
  const auto exact = gaussian_from_factors(json, mean);
  if (exact && !json.find("covariance")) return *exact;
  const Matrix covariance = json["covariance"].matrix(mean.size());
  if (!exact) return Gaussian::full(mean, covariance);

  // An edit to the covariance must not be ignored.
  require_size("each row of covariance", covariance.cols(), mean.size());
  const Matrix allowed = 1e-9 * exact->sds() * exact->sds().transpose();
  if (((covariance - exact->covariance()).array().abs() > allowed.array() + 1e-300).any()) {
    json["covariance"].fail(R"(disagrees with "cholesky" or "scales": remove one of the two)");
  }
  return *exact;
}

void write_table(const Table& table, JsonOut& json) {
  json["values"] = json_numbers(table.values());
  json["probabilities"] = json_numbers(table.probabilities());
  if (!table.has_logits()) return;
  const Vector logs = table.log_probabilities();
  const auto underflows = table.probabilities().array() < std::numeric_limits<double>::min();
  if ((underflows && logs.array() > -infinity).any()) json["logits"] = json_numbers(logs);
}

Table read_table(const JsonField& json) {
  const auto logits = json.find("logits");
  const Table table = logits ? Table::from_logits(logits->numbers())
                             : Table::from_probabilities(json["probabilities"].numbers());
  const auto values = json.find("values");
  return values ? table.on(values->numbers()) : table;
}

Mixture read_mixture(const JsonField& json) {
  const JsonField list = json["components"];
  require_count("the number of components", list.size(), 1, limits::components);
  std::vector<AnyDistribution> components;
  components.reserve(list.size());
  for (Index k = 0; k < list.size(); ++k) {
    components.push_back(distribution_from_json(list.item(k)));
  }
  return {json["weights"].numbers(), std::move(components)};
}

}  // namespace

JsonOut distribution_to_json(const Distribution& distribution) {
  JsonOut json;
  json["family"] = distribution.name();
  const Distribution* const any = &distribution;
  if (const auto* gaussian = dynamic_cast<const Gaussian*>(any)) {
    write_gaussian(*gaussian, json);
  } else if (const auto* table = dynamic_cast<const Table*>(any)) {
    write_table(*table, json);
  } else if (const auto* mixture = dynamic_cast<const Mixture*>(any)) {
    json["weights"] = json_numbers(mixture->weights());
    for (const AnyDistribution& component : mixture->components()) {
      json["components"].push_back(distribution_to_json(component));
    }
  } else if (const auto* binomial = dynamic_cast<const Binomial*>(any)) {
    json["n"] = binomial->n();
    json["p"] = binomial->p();
  } else if (const auto* box = dynamic_cast<const Uniform*>(any)) {
    json["lower"] = json_numbers(box->lower());
    json["upper"] = json_numbers(box->upper());
  } else if (const auto* run = dynamic_cast<const DiscreteUniform*>(any)) {
    json["lower"] = run->lower();
    json["upper"] = run->upper();
  } else if (const auto* poisson = dynamic_cast<const Poisson*>(any)) {
    json["rate"] = poisson->rate();
  } else if (const auto* beta = dynamic_cast<const Beta*>(any)) {
    json["alpha"] = beta->alpha();
    json["beta"] = beta->beta();
  } else if (const auto* gamma = dynamic_cast<const Gamma*>(any)) {
    json["shape"] = gamma->shape();
    json["rate"] = gamma->rate();
  } else if (const auto* student = dynamic_cast<const StudentT*>(any)) {
    json["degrees"] = json_number(student->degrees());
    json["location"] = student->location();
    json["scale"] = student->scale();
  } else {
    reject("save: a distribution of the kind \"{}\" has no saved form", distribution.name());
  }
  return json;
}

AnyDistribution distribution_from_json(const JsonField& field) {
  const std::string family = field["family"].text();
  const auto number = [&](const char* key) { return field[key].number(); };
  if (family == "gaussian") return read_gaussian(field);
  if (family == "table") return read_table(field);
  if (family == "mixture") return read_mixture(field);
  if (family == "binomial") return Binomial(field["n"].integer(), number("p"));
  if (family == "uniform") return Uniform::box(field["lower"].numbers(), field["upper"].numbers());
  if (family == "discrete-uniform") {
    return DiscreteUniform(field["lower"].integer(), field["upper"].integer());
  }
  if (family == "poisson") return Poisson(number("rate"));
  if (family == "beta") return Beta(number("alpha"), number("beta"));
  if (family == "gamma") return Gamma(number("shape"), number("rate"));
  if (family == "student-t")
    return StudentT(number("degrees"), number("location"), number("scale"));
  field["family"].fail(fmt::format("is \"{:.40}\", which this version does not know", family));
}

}  // namespace divfit
