#include "divfit/distributions/discrete_uniform.hpp"

#include <cmath>

#include "lib/core/checks.hpp"

namespace divfit {

DiscreteUniform::DiscreteUniform(std::int64_t lower, std::int64_t upper)
    : lower_(lower), upper_(upper) {
  // Beyond this, doubles no longer hold every integer.
  constexpr std::int64_t largest = std::int64_t{1} << 52;
  require_count("DiscreteUniform: lower", lower, -largest, largest);
  require_count("DiscreteUniform: upper", upper, lower, largest);
}

std::string DiscreteUniform::describe() const {
  return fmt::format("discrete-uniform({}, {})", lower_, upper_);
}

Interval DiscreteUniform::support() const {
  return {static_cast<double>(lower_), static_cast<double>(upper_)};
}

Estimate DiscreteUniform::entropy() const { return {std::log(count()), 0, "closed form"}; }

double DiscreteUniform::log_density_within(double /*x*/) const { return -std::log(count()); }

double DiscreteUniform::cdf_within(double x) const { return (x - lower_ + 1) / count(); }

double DiscreteUniform::quantile_within(double probability) const {
  // The product may round either way past an integer.
  const double x = lower_ + std::max(0.0, std::ceil(probability * count()) - 2);
  if (cdf(x) >= probability) return x;
  return cdf(x + 1) >= probability ? x + 1 : x + 2;
}

}  // namespace divfit
