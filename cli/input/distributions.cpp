// The spellings of distributions.
#include "cli/input/catalogue.hpp"
#include "cli/input/spellings.hpp"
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

namespace divfit::cli {
namespace {

// One number stands for every coordinate.
Vector numbers_for(const Expression& given, Index size) {
  return given.form == Expression::Form::number ? Vector::Constant(size, given.value)
                                                : given.numbers();
}

AnyDistribution gaussian_from(const Expression& call) {
  const Arguments arguments(call, {"mean", "sd", "covariance"});
  const Expression* covariance = arguments.find("covariance");
  if (covariance == nullptr) {
    const Vector mean = numbers_for(arguments["mean"], arguments["sd"].numbers().size());
    return Gaussian::diagonal(mean, numbers_for(arguments["sd"], mean.size()));
  }
  if (arguments.find("sd") != nullptr) covariance->fail("give an sd or a covariance, not both");
  const Matrix matrix = covariance->matrix();
  return Gaussian::full(numbers_for(arguments["mean"], matrix.rows()), matrix);
}

AnyDistribution uniform_from(const Expression& call) {
  const Arguments arguments(call, {"lower", "upper"});
  const Vector lower = numbers_for(arguments["lower"], arguments["upper"].numbers().size());
  return Uniform::box(lower, numbers_for(arguments["upper"], lower.size()));
}

// pmf(0.9,0.1), or pmf([0.9,0.1],values=[-1,1]).
template <Table (*FromEntries)(Numbers)>
AnyDistribution table_from(const Expression& call) {
  std::vector<double> entries;
  const Expression* values = nullptr;
  for (const Expression& item : call.items) {
    if (item.key == "values" && values == nullptr) {
      values = &item;
    } else if (item.key.empty()) {
      for (const double entry : item.numbers()) entries.push_back(entry);
    } else {
      item.fail(call.name + " takes numbers, and one values=[…]");
    }
  }
  const Table table = FromEntries(entries);
  return values != nullptr ? table.on(values->numbers()) : table;
}

constexpr Spelling<AnyDistribution> distribution_spellings[] = {
    {"gaussian", gaussian_from, "normal"},
    {"uniform", uniform_from},
    {"binomial",
     [](const Expression& call) -> AnyDistribution {
       const Arguments arguments(call, {"n", "p"});
       return Binomial{arguments["n"].integer(), arguments["p"].number()};
     }},
    {"discrete-uniform",
     [](const Expression& call) -> AnyDistribution {
       const Arguments arguments(call, {"lower", "upper"});
       return DiscreteUniform{arguments["lower"].integer(), arguments["upper"].integer()};
     }},
    {"poisson",
     [](const Expression& call) -> AnyDistribution {
       return Poisson{Arguments(call, {"rate"})["rate"].number()};
     }},
    {"beta",
     [](const Expression& call) -> AnyDistribution {
       const Arguments arguments(call, {"alpha", "beta"});
       return Beta{arguments["alpha"].number(), arguments["beta"].number()};
     }},
    {"gamma",
     [](const Expression& call) -> AnyDistribution {
       const Arguments arguments(call, {"shape", "rate"});
       return Gamma{arguments["shape"].number(), arguments["rate"].number()};
     }},
    {"student-t",
     [](const Expression& call) -> AnyDistribution {
       const Arguments arguments(call, {"degrees", "location", "scale"});
       return StudentT{arguments["degrees"].number(), arguments.number_if("location").value_or(0),
                       arguments.number_if("scale").value_or(1)};
     }},
    {"pmf", table_from<Table::from_probabilities>},
    {"counts", table_from<Table::from_counts>},
    {"logits", table_from<Table::from_logits>},
};

AnyDistribution distribution_from(const Expression& expression) {
  if (expression.form != Expression::Form::sum) {
    return build_from<AnyDistribution>(distribution_spellings, "distribution", expression);
  }
  std::vector<double> weights;
  std::vector<AnyDistribution> components;
  for (const Expression& term : expression.items) {
    if (!term.weight) term.fail("each part of a mixture needs a weight, as in 0.5*gaussian(0,1)");
    weights.push_back(*term.weight);
    components.push_back(distribution_from(term));
  }
  return Mixture(weights, std::move(components));
}

}  // namespace

AnyDistribution parse_distribution(std::string_view text) {
  return distribution_from(parse_expression(text));
}

}  // namespace divfit::cli
