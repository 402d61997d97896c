// The spellings of divergences.
#include "cli/input/catalogue.hpp"
#include "cli/input/spellings.hpp"
#include "divfit/divergences/bhattacharyya.hpp"
#include "divfit/divergences/chi_squared.hpp"
#include "divfit/divergences/cross_entropy.hpp"
#include "divfit/divergences/frechet.hpp"
#include "divfit/divergences/hellinger.hpp"
#include "divfit/divergences/jeffreys.hpp"
#include "divfit/divergences/jensen_shannon.hpp"
#include "divfit/divergences/kl.hpp"
#include "divfit/divergences/mahalanobis.hpp"
#include "divfit/divergences/mmd.hpp"
#include "divfit/divergences/renyi.hpp"
#include "divfit/divergences/sliced_wasserstein.hpp"
#include "divfit/divergences/total_variation.hpp"
#include "divfit/divergences/wasserstein.hpp"

namespace divfit::cli {
namespace {

template <class Kind>
AnyDivergence plain(const Expression& call) {
  const Arguments none(call, {});
  return Kind{};
}

constexpr Spelling<AnyDivergence> divergence_spellings[] = {
    {"forward-kl", plain<ForwardKl>, "kl"},
    {"reverse-kl", plain<ReverseKl>},
    {"js", plain<JensenShannon>, "jensen-shannon"},
    {"js-distance", plain<JensenShannonDistance>},
    {"hellinger", plain<Hellinger>},
    {"bhattacharyya", plain<Bhattacharyya>},
    {"total-variation", plain<TotalVariation>, "tv"},
    {"jeffreys", plain<Jeffreys>},
    {"chi-squared", plain<ChiSquared>},
    {"cross-entropy", plain<CrossEntropy>},
    {"renyi",
     [](const Expression& call) -> AnyDivergence {
       return Renyi(Arguments(call, {"order"})["order"].number());
     }},
    {"wasserstein",
     [](const Expression& call) -> AnyDivergence {
       return Wasserstein(Arguments(call, {"p"}).number_if("p").value_or(1));
     }},
    {"sliced-wasserstein",
     [](const Expression& call) -> AnyDivergence {
       const Arguments arguments(call, {"p", "directions"});
       const double order = arguments.number_if("p").value_or(1);
       const auto directions = arguments.integer_if("directions");
       return directions ? SlicedWasserstein(order, *directions) : SlicedWasserstein(order);
     }},
    {"mmd",
     [](const Expression& call) -> AnyDivergence {
       const auto gamma = Arguments(call, {"gamma"}).number_if("gamma");
       return gamma ? Mmd(*gamma) : Mmd();
     }},
    {"frechet", plain<Frechet>},
    {"mahalanobis", plain<Mahalanobis>},
};

}  // namespace

AnyDivergence parse_divergence(std::string_view text) {
  return build_from<AnyDivergence>(divergence_spellings, "divergence", parse_expression(text));
}

std::vector<AnyDivergence> usual_divergences() {
  return {ForwardKl{},  ReverseKl{},     JensenShannon{},  JensenShannonDistance{},
          Hellinger{},  Bhattacharyya{}, TotalVariation{}, Jeffreys{},
          ChiSquared{}, CrossEntropy{},  Wasserstein(1),   Wasserstein(2),
          Mmd{},        Frechet{},       Mahalanobis{}};
}

}  // namespace divfit::cli
