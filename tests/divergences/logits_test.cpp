#include "tests/divergences/support.hpp"

namespace divfit {
namespace {

template <class Real>
void expect_rows_match_tables(double closeness, double tolerance) {
  Random random(18);
  const Index columns = 1237;
  const LogitMatrix<Real> p = (4 * random.normals(3, columns).array() + 30).template cast<Real>();
  const LogitMatrix<Real> q = p + (closeness * random.normals(3, columns)).template cast<Real>();
  LogitMatrix<Real> p_gradient(3, columns);
  LogitMatrix<Real> q_gradient(3, columns);
  const Vector values = kl_from_logits(
      p, q, {.temperature = 2, .p_gradient = p_gradient.data(), .q_gradient = q_gradient.data()});
  for (Index i = 0; i < 3; ++i) {
    const Table first = Table::from_logits(Vector(p.row(i).template cast<double>() / 2));
    const Table second = Table::from_logits(Vector(q.row(i).template cast<double>() / 2));
    const double expected = kl(first, second).value;
    EXPECT_CLOSE(values[i], expected, tolerance);
    const Vector in_p =
        first.probabilities().array() *
        ((first.log_probabilities() - second.log_probabilities()).array() - expected) / 2;
    const Vector in_q = (second.probabilities() - first.probabilities()) / 2;
    EXPECT_LT((Vector(p_gradient.row(i).template cast<double>()) - in_p).norm(), tolerance / 10);
    EXPECT_LT((Vector(q_gradient.row(i).template cast<double>()) - in_q).norm(), tolerance / 10);
  }
}

TEST(Logits, RowsMatchTablesEvenWhenClose) {
  on_each_instruction_set([] {
    for (const double closeness : {3.0, 1e-3}) {
      expect_rows_match_tables<float>(closeness, 1e-5);
      expect_rows_match_tables<double>(closeness, 1e-11);
    }
  });
}

TEST(Logits, MasksHaveNoGradientAndBadEntriesAreNamed) {
  LogitMatrix<double> p{{0, 1, -infinity}, {0, 0, 0}};
  const LogitMatrix<double> q{{0, 0, -infinity}, {0, 0, -infinity}};
  LogitMatrix<double> p_gradient(2, 3);
  LogitMatrix<double> q_gradient(2, 3);
  const Vector values =
      kl_from_logits(p, q, {.p_gradient = p_gradient.data(), .q_gradient = q_gradient.data()});
  EXPECT_CLOSE(values[0], 0.110944071671727, 1e-13);
  EXPECT_EQ(values[1], infinity);
  EXPECT_EQ(p_gradient(0, 2), 0);
  EXPECT_EQ(q_gradient(0, 2), 0);
  p(1, 2) = NAN;
  EXPECT_REJECTED(kl_from_logits(p, q), "p[1, 2] is nan");
  EXPECT_REJECTED(kl_from_logits(q, q, {.temperature = 0}), "temperature");
}

}  // namespace
}  // namespace divfit
