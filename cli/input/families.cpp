// The spellings of families. An argument holds that parameter fixed.
#include "cli/input/catalogue.hpp"
#include "cli/input/spellings.hpp"
#include "divfit/families/beta_family.hpp"
#include "divfit/families/binomial_family.hpp"
#include "divfit/families/categorical_family.hpp"
#include "divfit/families/discrete_uniform_family.hpp"
#include "divfit/families/gamma_family.hpp"
#include "divfit/families/gaussian_family.hpp"
#include "divfit/families/mixture_family.hpp"
#include "divfit/families/poisson_family.hpp"
#include "divfit/families/student_t_family.hpp"
#include "divfit/families/uniform_family.hpp"

namespace divfit::cli {
namespace {

AnyFamily family_from(const Expression& call);

Held held_from(const Expression* given) {
  if (given == nullptr || given->is_word("free")) return {};
  if (given->form != Expression::Form::list) return given->number();
  std::vector<std::optional<double>> entries;
  for (const Expression& item : given->items) {
    entries.push_back(item.is_word("free") ? std::nullopt : std::optional(item.number()));
  }
  return entries;
}

template <Covariance Form>
Covariance covariance_named(const Expression& call) {
  const Arguments none(call, {});
  return Form;
}

constexpr Spelling<Covariance> covariance_spellings[] = {
    {"full", covariance_named<Covariance::full>, "full-rank"},
    {"diagonal", covariance_named<Covariance::diagonal>, "diag"},
    {"isotropic", covariance_named<Covariance::isotropic>, "spherical"},
    {"low-rank", covariance_named<Covariance::low_rank>},
};

AnyFamily gaussian_family_from(const Expression& given) {
  Expression call = given;
  for (Expression& item : call.items) {
    const bool names_form = item.form == Expression::Form::call && !item.is_word("free");
    if (item.key.empty() && names_form) item.key = "covariance";
  }
  const Arguments arguments(call, {"mean", "sd", "covariance", "rank"});
  GaussianOptions options{.rank = arguments.integer_if("rank"),
                          .mean = held_from(arguments.find("mean")),
                          .sd = held_from(arguments.find("sd"))};
  if (const Expression* form = arguments.find("covariance")) {
    options.covariance = build_from<Covariance>(covariance_spellings, "form of covariance", *form);
  }
  return GaussianFamily(options);
}

AnyFamily mixture_family_from(const Expression& call) {
  std::vector<AnyFamily> components;
  Expression settings = call;
  settings.items.clear();
  for (const Expression& item : call.items) {
    if (item.key.empty() && item.form == Expression::Form::call) {
      components.push_back(family_from(item));
    } else {
      settings.items.push_back(item);
    }
  }
  if (components.empty()) call.fail("mixture needs a family, as in mixture(gaussian,k=3)");
  const Arguments arguments(settings, {"k", "weights"});
  const Expression* count = arguments.find("k");
  const auto k =
      count != nullptr && count->is_word("auto") ? std::nullopt : arguments.integer_if("k");
  const Held weights = held_from(arguments.find("weights"));
  if (components.size() == 1) return MixtureFamily(components.front(), {k, weights});
  if (k && *k != std::ssize(components)) {
    count->fail(fmt::format("k is {}, but {} families are listed", *k, components.size()));
  }
  return MixtureFamily::of(std::move(components), weights);
}

constexpr Spelling<AnyFamily> family_spellings[] = {
    {"gaussian", gaussian_family_from, "normal"},
    {"mixture", mixture_family_from},
    {"uniform",
     [](const Expression& call) -> AnyFamily {
       const Arguments held(call, {"lower", "upper"});
       return UniformFamily({held_from(held.find("lower")), held_from(held.find("upper"))});
     }},
    {"binomial",
     [](const Expression& call) -> AnyFamily {
       const Arguments held(call, {"n", "p"});
       return BinomialFamily({held.integer_if("n"), held.number_if("p")});
     }},
    {"discrete-uniform",
     [](const Expression& call) -> AnyFamily {
       const Arguments held(call, {"lower", "upper"});
       return DiscreteUniformFamily({held.integer_if("lower"), held.integer_if("upper")});
     }},
    {"poisson",
     [](const Expression& call) -> AnyFamily {
       return PoissonFamily(PoissonOptions{Arguments(call, {"rate"}).number_if("rate")});
     }},
    {"beta",
     [](const Expression& call) -> AnyFamily {
       const Arguments held(call, {"alpha", "beta"});
       return BetaFamily({held.number_if("alpha"), held.number_if("beta")});
     }},
    {"gamma",
     [](const Expression& call) -> AnyFamily {
       const Arguments held(call, {"shape", "rate"});
       return GammaFamily({held.number_if("shape"), held.number_if("rate")});
     }},
    {"student-t",
     [](const Expression& call) -> AnyFamily {
       const Arguments held(call, {"degrees", "location", "scale"});
       return StudentTFamily(
           {held.number_if("degrees"), held.number_if("location"), held.number_if("scale")});
     }},
    {"categorical",
     [](const Expression& call) -> AnyFamily {
       const Arguments held(call, {"probabilities"});
       return CategoricalFamily(CategoricalOptions{held_from(held.find("probabilities"))});
     }},
};

AnyFamily family_from(const Expression& call) {
  return build_from<AnyFamily>(family_spellings, "family", call);
}

}  // namespace

AnyFamily parse_family(std::string_view text) { return family_from(parse_expression(text)); }

}  // namespace divfit::cli
