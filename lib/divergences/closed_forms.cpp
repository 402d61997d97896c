#include "lib/divergences/closed_forms.hpp"

#include <array>
#include <cmath>

#include "divfit/distributions/beta.hpp"
#include "divfit/distributions/binomial.hpp"
#include "divfit/distributions/gamma.hpp"
#include "divfit/distributions/log_densities.hpp"
#include "divfit/distributions/mixture.hpp"
#include "divfit/distributions/poisson.hpp"
#include "divfit/distributions/table.hpp"
#include "divfit/distributions/uniform.hpp"
#include "divfit/divergences/alpha_divergence.hpp"
#include "lib/divergences/gaussian_pair.hpp"

namespace divfit {
namespace {

class LogForm final : public AlphaDivergence {
 public:
  explicit LogForm(double order) : AlphaDivergence(order) {}
  std::string name() const override { return "log form"; }
};

// An exponential family's log normaliser and its gradient, in parameters affine in the natural
// ones.
struct Normaliser {
  double value;
  double magnitude;  // of the terms that were added up
  Eigen::Vector2d gradient;
};

Normaliser gamma_normaliser(const Eigen::Vector2d& at) {
  const Eigen::Vector2d terms(log_gamma(at[0]), -at[0] * std::log(at[1]));
  return {terms.sum(), terms.lpNorm<1>(), {digamma(at[0]) - std::log(at[1]), -at[0] / at[1]}};
}

Normaliser beta_normaliser(const Eigen::Vector2d& at) {
  const Eigen::Vector3d terms(log_gamma(at[0]), log_gamma(at[1]), -log_gamma(at.sum()));
  const double both = digamma(at.sum());
  return {terms.sum(), terms.lpNorm<1>(), {digamma(at[0]) - both, digamma(at[1]) - both}};
}

std::optional<double> family_log_form(Normaliser (*normaliser)(const Eigen::Vector2d&),
                                      const Eigen::Vector2d& p, const Eigen::Vector2d& q,
                                      double order) {
  if (order == 0) return family_log_form(normaliser, q, p, 1);
  if (p == q) return 0;
  const Eigen::Vector2d mixed = order * p + (1 - order) * q;
  if (mixed.minCoeff() <= 0) return infinity;
  const Normaliser at_p = normaliser(p);
  const Normaliser at_q = normaliser(q);
  const double gap = order == 1
                         ? at_q.value - at_p.value - at_p.gradient.dot(q - p)
                         : normaliser(mixed).value - order * at_p.value - (1 - order) * at_q.value;
  // Close parameters cancel here, and quadrature does better.
  if (std::abs(gap) < 1e-5 * (1 + at_p.magnitude + at_q.magnitude)) return std::nullopt;
  return order == 1 ? gap : gap / (order * (order - 1));
}

std::optional<double> same_family(const Gaussian& p, const Gaussian& q, double order) {
  return gaussian_log_form(p, q, order);
}

std::optional<double> same_family(const Gamma& p, const Gamma& q, double order) {
  return family_log_form(gamma_normaliser, {p.shape(), 1}, {q.shape(), q.rate() / p.rate()}, order);
}

std::optional<double> same_family(const Beta& p, const Beta& q, double order) {
  return family_log_form(beta_normaliser, {p.alpha(), p.beta()}, {q.alpha(), q.beta()}, order);
}

std::optional<double> same_family(const Poisson& p, const Poisson& q, double order) {
  // It is one term in the rates, which are scaled down exactly to pass for masses.
  const double unit = std::ldexp(2, std::ilogb(std::max({p.rate(), q.rate(), 0.5})));
  return unit * LogForm(order).sum_over_masses(Vector::Constant(1, p.rate() / unit),
                                               Vector::Constant(1, q.rate() / unit));
}

std::optional<double> same_family(const Binomial& p, const Binomial& q, double order) {
  if (p.n() != q.n() || p.n() == 0) return std::nullopt;
  const auto one_trial = [](double chance) {
    return Table::from_probabilities(std::array{1 - chance, chance});
  };
  return p.n() * LogForm(order).between(one_trial(p.p()), one_trial(q.p()), {}).value;
}

template <class Family>
std::optional<double> within_family(const Distribution& p, const Distribution& q, double order) {
  const auto* first = dynamic_cast<const Family*>(&p);
  const auto* second = dynamic_cast<const Family*>(&q);
  return first && second ? same_family(*first, *second, order) : std::nullopt;
}

// KL(box‖Gaussian) needs only the box's moments.
std::optional<double> kl_from_box(const Distribution& p, const Distribution& q) {
  const auto* normal = dynamic_cast<const Gaussian*>(&q);
  if (!normal || !dynamic_cast<const Uniform*>(&p)) return std::nullopt;
  const Gaussian matched = Gaussian::diagonal(p.mean(), p.variances().cwiseSqrt());
  return gaussian_log_form(matched, *normal, 1) + matched.entropy().value - p.entropy().value;
}

// Above order 1, a part of p that is too wide for q makes the integral diverge, perhaps so far out
// that no node would see it.
bool has_part_too_wide(const Distribution& p, const Distribution& q, double order) {
  const auto* normal = dynamic_cast<const Gaussian*>(&q);
  return normal && order > 1 && std::ranges::any_of(parts_of(p), [&](const WeightedPart& part) {
           const auto* component = dynamic_cast<const Gaussian*>(part.distribution);
           return component && std::isinf(gaussian_log_form(*component, *normal, order));
         });
}

}  // namespace

std::optional<double> closed_log_form(const Distribution& p, const Distribution& q, double order) {
  if (dynamic_cast<const Table*>(&p)) return std::nullopt;
  for (const auto formula : {within_family<Gaussian>, within_family<Binomial>,
                             within_family<Poisson>, within_family<Gamma>, within_family<Beta>}) {
    if (const auto value = formula(p, q, order)) return value;
  }
  if (order == 1) return kl_from_box(p, q);
  if (order == 0) return kl_from_box(q, p);
  if (has_part_too_wide(p, q, order)) return infinity;
  return std::nullopt;
}

}  // namespace divfit
