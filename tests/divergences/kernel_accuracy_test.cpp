// The table kernels against textbook formulas in 100 digits.
#include <boost/multiprecision/cpp_bin_float.hpp>

#include "tests/divergences/support.hpp"

namespace divfit {
namespace {

using Wide = boost::multiprecision::cpp_bin_float_100;

// One term of each divergence in `kernel_divergences`.
std::vector<Wide> exact_terms(const Wide& p, const Wide& q) {
  const Wide ratio = log(p / q);
  const Wide middle = (p + q) / 2;
  std::vector<Wide> terms = {p * ratio - p + q, p - q - q * ratio, (p - q) * ratio,
                             (p * log(p / middle) + q * log(q / middle)) / 2, abs(p - q) / 2};
  for (const Wide order : {0.5, 2.0, 0.1, 0.999, 1.5}) {
    terms.emplace_back((q * exp(order * ratio) - order * p - (1 - order) * q) /
                       (order * (order - 1)));
  }
  return terms;
}

std::vector<Any<FDivergence>> kernel_divergences() {
  return {ForwardKl{}, ReverseKl{},  Jeffreys{}, JensenShannon{}, TotalVariation{},
          Hellinger{}, ChiSquared{}, Renyi{0.1}, Renyi{0.999},    Renyi{1.5}};
}

TEST(Kernels, EachTermKeepsTwelveDigitsOnCloseAndTinyMasses) {
  const auto divergences = kernel_divergences();
  Random random(1);
  for (int trial = 0; trial < 240; ++trial) {
    const double size = trial % 3 == 0 ? std::pow(10, -200 * random.uniform()) : random.uniform();
    const double gap =
        std::pow(10, trial % 2 == 0 ? 2 - 16 * random.uniform() : 0.3 - random.uniform());
    Vector p = Vector::Constant(1, size);
    Vector q = p * std::exp(-gap);
    if (trial % 4 < 2) p.swap(q);
    const Vector log_p = Vector::Constant(1, std::log(p[0]));
    const Vector log_q = Vector::Constant(1, std::log(q[0]));
    const std::vector<Wide> of_masses = exact_terms(p[0], q[0]);
    const std::vector<Wide> of_logs = exact_terms(exp(Wide(log_p[0])), exp(Wide(log_q[0])));
    on_each_instruction_set([&] {
      for (std::size_t k = 0; k < divergences.size(); ++k) {
        SCOPED_TRACE(testing::Message() << divergences[k]->name() << ' ' << size << ' ' << gap);
        EXPECT_CLOSE(divergences[k]->sum_over_masses(p, q), static_cast<double>(of_masses[k]),
                     1e-12);
        Vector value(1);
        Vector slope(1);
        divergences[k]->terms(log_p, log_q, value, slope);
        if (log_p != log_q) {
          EXPECT_CLOSE(value[0], static_cast<double>(of_logs[k]), 1e-12);
        }
      }
    });
    if (HasFailure()) return;
  }
}

TEST(Kernels, SparseAndSubnormalTablesKeepTwelveDigits) {
  const auto divergences = kernel_divergences();
  Random random(2);
  Matrix masses = random.uniforms(101, 2) / 50;
  masses.row(7) << 1e-320, 3e-322;
  masses.row(8) << 1e-310, 1e-3;
  std::vector<Wide> sums(divergences.size());
  for (Index i = 0; i < masses.rows(); ++i) {
    if (i % 3 == 0) masses.row(i).setZero();
    if (i % 3 == 0) continue;
    const std::vector<Wide> terms = exact_terms(masses(i, 0), masses(i, 1));
    for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += terms[k];
  }
  Matrix one_sided = masses;
  one_sided(33, 1) = 0.25;
  on_each_instruction_set([&] {
    for (std::size_t k = 0; k < sums.size(); ++k) {
      const FDivergence& divergence = divergences[k];
      SCOPED_TRACE(divergence.name());
      const auto sum = static_cast<double>(sums[k]);
      EXPECT_CLOSE(divergence.sum_over_masses(masses.col(0), masses.col(1)), sum, 1e-12);
      EXPECT_CLOSE(divergence.sum_over_masses(one_sided.col(0), one_sided.col(1)),
                   sum + divergence.cost_where_p_is_zero() / 4, 1e-12);
      EXPECT_CLOSE(divergence.sum_over_masses(Vector::Ones(1), Vector::Zero(1)),
                   divergence.cost_where_q_is_zero(), 1e-12);
    }
  });
}

TEST(Kernels, SlopesAreDerivativesInLogQ) {
  const Vector log_p = Vector::LinSpaced(13, -7, 0.3);
  const Vector log_q = Vector::LinSpaced(13, 0.1, -6);
  for (const auto& divergence : kernel_divergences()) {
    Matrix out(13, 4);
    divergence->terms(log_p, log_q.array() + 1e-6, out.col(0), out.col(3));
    divergence->terms(log_p, log_q.array() - 1e-6, out.col(1), out.col(3));
    divergence->terms(log_p, log_q, out.col(2), out.col(3));
    for (Index i = 0; i < 13; ++i)
      EXPECT_CLOSE(out(i, 3), (out(i, 0) - out(i, 1)) / 2e-6, 1e-5) << divergence->name();
  }
}

}  // namespace
}  // namespace divfit
