// Summed log densities. Each is its scalar formula applied term by term, but for the commonest,
// where the constant is taken from that formula and the rest has partials in closed form.
#include "divfit/targets/densities.hpp"

#include <array>
#include <cmath>

#include "lib/kernels/elementwise.hpp"
#include "lib/kernels/likelihood.hpp"
#include "lib/numerics/linear_algebra.hpp"
#include "lib/targets/terms.hpp"

namespace divfit::sums {
namespace {

template <std::size_t arity, std::size_t data = 0, class Formula>
double sum_terms(std::string_view function, Operands operands, const Formula& formula) {
  const Index count = count_terms(function, operands);
  clear_partials(operands);
  return add_terms<arity, data>(operands, count, 1, formula);
}

// log n!, from a table where n is small.
double log_factorial(double n) {
  static const auto table = [] {
    std::array<double, 256> values{};
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = log_gamma(i + 1.0);
    return values;
  }();
  if (!(n >= 0) || n != std::floor(n)) return not_a_number;
  return n < table.size() ? table[static_cast<std::size_t>(n)] : log_gamma(n + 1);
}

// Σ log x, with one logarithm for as many factors as fit in a double.
double sum_logs(const Operand& x) {
  double sum = 0;
  double product = 1;
  for (Index i = 0; i < x.size; ++i) {
    const double factor = x.values[i];
    if (factor > 1e-100 && factor < 1e100 && product > 1e-200 && product < 1e200) {
      product *= factor;
    } else {
      sum += std::log(std::exchange(product, 1)) + std::log(factor);
    }
  }
  return sum + std::log(product);
}

double normal_with_one_sd(const Operand& x, const Operand& mean, const Operand& sd, Index count) {
  const double scale = 1 / *sd.values;
  double* slopes = mean.partials != nullptr ? mean.partials : x.partials;
  const double squares = kernels::sum_scaled_squares(x.values, mean.values, scale, count, slopes);
  if (x.partials != nullptr) {
    Eigen::Map<Vector>(x.partials, count) = -Eigen::Map<const Vector>(slopes, count);
  }
  if (sd.partials != nullptr) *sd.partials = (squares - count) * scale;
  return count * normal_log_density(0.0, 0.0, *sd.values) - 0.5 * squares;
}

}  // namespace

double normal(Operands operands) {
  const Index count = count_terms("normal_log_density", operands);
  const Operand x = operands[0];
  const Operand mean = operands[1];
  const Operand sd = operands[2];
  if (!x.scalar && !mean.scalar && sd.scalar) return normal_with_one_sd(x, mean, sd, count);
  clear_partials(operands);
  const double shared_scale = sd.scalar ? 1 / *sd.values : 0;
  double squares = 0;
  for (Index i = 0; i < count; ++i) {
    const double scale = sd.scalar ? shared_scale : 1 / sd.values[i];
    const double z = (entry(x, i) - entry(mean, i)) * scale;
    squares += z * z;
    add_partial(x, i, -z * scale);
    add_partial(mean, i, z * scale);
    add_partial(sd, i, (z * z - 1) * scale);
  }
  return -0.5 * (squares + count * log_two_pi) - (sd.scalar ? count : 1) * sum_logs(sd);
}

double student_t(Operands operands) {
  const Index count = count_terms("student_t_log_density", operands);
  clear_partials(operands);
  const Operand shape[] = {operands[1], operands[3]};
  double sum = add_shared_terms<2>(shape, count, [](const auto& degrees, const auto& scale) {
    return student_t_log_density(0.0, degrees, 0.0, scale);
  });
  for (Index i = 0; i < count; ++i) {
    const double degrees = entry(operands[1], i);
    const double scale = entry(operands[3], i);
    const double z = (entry(operands[0], i) - entry(operands[2], i)) / scale;
    const double log_spread = std::log1p(z * z / degrees);
    const double pull = (degrees + 1) * z / (degrees + z * z);
    sum -= 0.5 * (degrees + 1) * log_spread;
    add_partial(operands[0], i, -pull / scale);
    add_partial(operands[1], i, 0.5 * (pull * z / degrees - log_spread));
    add_partial(operands[2], i, pull / scale);
    add_partial(operands[3], i, pull * z / scale);
  }
  return sum;
}

double bernoulli_logit(Operands operands) {
  const Index count = count_terms("bernoulli_logit_log_mass", operands);
  const Operand& outcomes = operands[0];
  const Operand& logits = operands[1];
  if (outcomes.scalar || logits.scalar) {
    return sum_terms<2, 1>("", operands, [](double outcome, const auto& logit) {
      return bernoulli_logit_log_mass(outcome, logit) +
             (outcome == 0 || outcome == 1 ? 0 : not_a_number);
    });
  }
  clear_partials(operands.first(1));
  return kernels::sum_bernoulli_logits(outcomes.values, logits.values, count, logits.partials);
}

double poisson_log_rate(Operands operands) {
  const Index count = count_terms("poisson_log_rate_log_mass", operands);
  clear_partials(operands);
  const Operand counts = operands[0];
  const Operand log_rates = operands[1];
  Vector rates(log_rates.size);
  kernels::exp(log_rates.values, log_rates.size, 0, rates.data());
  double sum = 0;
  for (Index i = 0; i < count; ++i) {
    const double observed = entry(counts, i);
    const double rate = rates[log_rates.scalar ? 0 : i];
    sum += (observed == 0 ? 0 : observed * entry(log_rates, i)) - rate - log_factorial(observed);
    add_partial(log_rates, i, observed - rate);
  }
  return sum;
}

double gamma(Operands operands) {
  const Index count = count_terms("gamma_log_density", operands);
  clear_partials(operands);
  return add_shared_terms<2>(operands.subspan(1), count,
                             [](const auto& shape, const auto& rate) {
                               return times_log(shape, rate) - log_gamma(shape);
                             }) +
         add_terms<3>(operands, count, 1, [](const auto& x, const auto& shape, const auto& rate) {
           return times_log(shape - 1.0, x) - rate * x;
         });
}

double beta(Operands operands) {
  const Index count = count_terms("beta_log_density", operands);
  clear_partials(operands);
  return add_shared_terms<2>(operands.subspan(1), count,
                             [](const auto& a, const auto& b) {
                               return log_gamma(a + b) - log_gamma(a) - log_gamma(b);
                             }) +
         add_terms<3>(operands, count, 1, [](const auto& x, const auto& a, const auto& b) {
           return times_log(a - 1.0, x) + times_log_complement(b - 1.0, x);
         });
}

double cauchy(Operands operands) {
  return sum_terms<3>("cauchy_log_density", operands,
                      [](const auto&... x) { return cauchy_log_density(x...); });
}

double laplace(Operands operands) {
  return sum_terms<3>("laplace_log_density", operands,
                      [](const auto&... x) { return laplace_log_density(x...); });
}

double lognormal(Operands operands) {
  return sum_terms<3>("lognormal_log_density", operands,
                      [](const auto&... x) { return lognormal_log_density(x...); });
}

double exponential(Operands operands) {
  return sum_terms<2>("exponential_log_density", operands,
                      [](const auto&... x) { return exponential_log_density(x...); });
}

double inverse_gamma(Operands operands) {
  return sum_terms<3>("inverse_gamma_log_density", operands,
                      [](const auto&... x) { return inverse_gamma_log_density(x...); });
}

double binomial(Operands operands) {
  return sum_terms<3, 2>("binomial_log_mass", operands,
                         [](const auto&... x) { return binomial_log_mass(x...); });
}

double binomial_logit(Operands operands) {
  return sum_terms<3, 2>("binomial_logit_log_mass", operands,
                         [](const auto&... x) { return binomial_logit_log_mass(x...); });
}

double poisson(Operands operands) {
  return sum_terms<2, 1>("poisson_log_mass", operands,
                         [](const auto&... x) { return poisson_log_mass(x...); });
}

double negative_binomial(Operands operands) {
  return sum_terms<3, 1>("negative_binomial_log_mass", operands,
                         [](const auto&... x) { return negative_binomial_log_mass(x...); });
}

double dirichlet(Operands operands) {
  const Index count = count_terms("dirichlet_log_density", operands);
  clear_partials(operands);
  const Operand& concentration = operands[1];
  double total = 0;
  for (Index i = 0; i < count; ++i) total += entry(concentration, i);
  if (concentration.partials != nullptr) {
    const double slope = digamma(total);
    for (Index i = 0; i < count; ++i) add_partial(concentration, i, slope);
  }
  return log_gamma(total) +
         add_shared_terms<1>(operands.subspan(1), count,
                             [](const auto& a) { return -log_gamma(a); }) +
         add_terms<2>(operands, count, 1,
                      [](const auto& x, const auto& a) { return times_log(a - 1.0, x); });
}

double multivariate_normal(Operands operands) {
  const Index size = count_terms("multivariate_normal_log_density", operands.first(2));
  const Operand& covariance = operands[2];
  require_size("multivariate_normal_log_density: covariance", covariance.size, size * size);
  clear_partials(operands);
  const Matrix symmetric =
      Eigen::Map<const Matrix>(covariance.values, size, size).selfadjointView<Eigen::Lower>();
  const auto lower = cholesky(symmetric);
  if (!lower) reject("multivariate_normal_log_density: covariance is not positive definite");
  Vector z(size);
  for (Index i = 0; i < size; ++i) z[i] = entry(operands[0], i) - entry(operands[1], i);
  z = solve_lower(*lower, z);
  if (wants_partials(operands)) {
    const Matrix inverse = invert_lower(*lower);
    const Vector pull = multiply_at_b(inverse, z);
    for (Index i = 0; i < size; ++i) {
      add_partial(operands[0], i, -pull[i]);
      add_partial(operands[1], i, pull[i]);
    }
    if (covariance.partials != nullptr) {
      const Matrix precision = multiply_at_b(inverse, inverse);
      Eigen::Map<Matrix> partials(covariance.partials, size, size);
      for (Index j = 0; j < size; ++j) {
        partials.col(j).tail(size - j) = (pull * pull[j] - precision.col(j)).tail(size - j);
        partials(j, j) *= 0.5;
      }
    }
  }
  return -0.5 * (z.squaredNorm() + size * log_two_pi) - lower->diagonal().array().log().sum();
}

double log_sum_exp(Operands operands) {
  const Operand& x = operands[0];
  const double total = kernels::log_sum_exp(x.values, x.size);
  if (x.partials != nullptr) kernels::exp(x.values, x.size, -total, x.partials);
  return total;
}

}  // namespace divfit::sums
