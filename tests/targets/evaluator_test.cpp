// The evaluator: rejected points, threads, batches, and the check of a hand-written gradient.
#include "lib/targets/evaluator.hpp"

#include <thread>

#include "divfit/core/random.hpp"
#include "divfit/targets/posterior.hpp"
#include "tests/support/expect.hpp"

namespace divfit {
namespace {

// A standard normal that fails in a different way on each unit interval above 1.
double fragile_normal(const VectorView& x, VectorOut gradient) {
  gradient = -x;
  if (x[0] > 4) throw std::domain_error("too far");
  if (x[0] > 3) gradient[0] = std::nan("");
  if (x[0] > 1 && x[0] < 3) return x[0] > 2 ? infinity : std::nan("");
  return -0.5 * x.squaredNorm();
}

TEST(Evaluator, RejectsBadPointsAloneOrInABatch) {
  const auto by_rows = [](const MatrixView& rows, VectorOut out, MatrixOut gradients) {
    for (Index i = 0; i < rows.rows(); ++i) {
      Vector gradient(1);
      out[i] = fragile_normal(rows.row(i).transpose(), gradient);
      gradients.row(i) = gradient;
    }
  };
  for (const Posterior& posterior : {Posterior::with_gradient({real("x")}, fragile_normal),
                                     Posterior::with_batch_gradient({real("x")}, by_rows)}) {
    for (const Index count : {4, 5}) {
      Evaluator evaluator(posterior.model());
      Matrix gradients(count, 1);
      const Vector values =
          evaluator.log_densities(Vector{{0.5, 1.5, 2.5, 3.5, 4.5}}.head(count), gradients);
      EXPECT_EQ(values[0], -0.125);
      EXPECT_EQ(values.tail(count - 1).maxCoeff(), -infinity);
      EXPECT_EQ(gradients, -0.5 * Vector::Unit(count, 0));
      EXPECT_EQ(evaluator.gradient_evaluations(), count);
      EXPECT_EQ(evaluator.rejections(), count - 1);
      EXPECT_THAT(evaluator.rejection_reason(), testing::HasSubstr(count == 5 ? "too far" : "NaN"));
    }
  }
}

TEST(Evaluator, UsesOtherThreadsOnlyIfTheModelAllows) {
  const auto caller = std::this_thread::get_id();
  std::atomic<int> elsewhere = 0;
  const auto slow = [&](const VectorView& x, VectorOut gradient) {
    if (std::this_thread::get_id() != caller) ++elsewhere;
    std::this_thread::sleep_for(std::chrono::microseconds(50));
    gradient = -x;
    return -0.5 * x.squaredNorm();
  };
  const Matrix points = Random(7).normals(300, 3);
  const auto evaluate = [&](bool thread_safe) {
    const auto posterior =
        Posterior::with_gradient({positives("x", 3)}, slow, {.thread_safe = thread_safe});
    Matrix gradients(300, 3);
    const Vector values = Evaluator(posterior.model()).log_densities(points, gradients);
    return std::pair(values, gradients);
  };
  const auto alone = evaluate(false);
  EXPECT_EQ(elsewhere, 0);
  EXPECT_EQ(evaluate(true), alone);
}

TEST(Evaluator, ABatchGetsTheSameTransformsAsAPoint) {
  const Parameters parameters{simplex("w", 3), positive("s")};
  const Posterior generic{parameters, [](const auto& z) { return -z.all().squaredNorm(); }};
  const auto batch = Posterior::with_batch_gradient(
      parameters,
      [](const MatrixView& rows, VectorOut out, MatrixOut gradients) {
        out = -rows.rowwise().squaredNorm();
        gradients = -2 * rows;
      },
      {.thread_safe = true});
  const Matrix points = Random(8).normals(600, 3);
  Matrix expected(600, 3);
  Matrix actual(600, 3);
  const Vector values = Evaluator(generic.model()).log_densities(points, expected);
  EXPECT_TRUE(Evaluator(batch.model()).log_densities(points, actual).isApprox(values));
  EXPECT_TRUE(Evaluator(batch.model()).log_densities(points).isApprox(values));
  EXPECT_TRUE(actual.isApprox(expected));
}

// Checks independent logistic densities, with the gradient of entry `wrong` multiplied by `factor`.
std::int64_t check_logistics(Index size, double scale, double constant, Index wrong,
                             double factor) {
  const auto posterior =
      Posterior::with_gradient({reals("x", size)}, [=](const VectorView& x, VectorOut gradient) {
        double total = constant;
        for (Index i = 0; i < size; ++i) {
          const double z = x[i] / scale - 1;
          total -= softplus(z) + softplus(-z);
          gradient[i] = (1 - 2 * logistic(z)) / scale * (i == wrong ? factor : 1);
        }
        return total;
      });
  Evaluator evaluator(posterior.model());
  check_gradient(evaluator);
  return evaluator.evaluations();
}

TEST(GradientCheck, NamesTheWrongCoordinateAtAnyScale) {
  for (const double scale : {1e-6, 1e-3, 1.0, 1e3, 1e6}) {
    for (const double constant : {0.0, 1e6}) {
      SCOPED_TRACE(testing::Message() << scale << ", " << constant);
      EXPECT_NO_THROW(check_logistics(4, scale, constant, 0, 1));
      for (const double factor : {-1.0, 0.0, 1.1}) {
        EXPECT_REJECTED(check_logistics(4, scale, constant, 2, factor), "coordinate 2 (x[3])");
      }
    }
  }
}

TEST(GradientCheck, AcceptsAZeroGradientWhereTheDensityIsFlat) {
  const auto hinge =
      Posterior::with_gradient({real("x")}, [](const VectorView& x, VectorOut gradient) {
        gradient[0] = x[0] > 3 ? -1 : 0;
        return 7 - std::max(x[0] - 3, 0.0);
      });
  Evaluator evaluator(hinge.model());
  EXPECT_NO_THROW(check_gradient(evaluator));
}

TEST(GradientCheck, TakesFewEvaluationsInManyDimensions) {
  EXPECT_LT(check_logistics(2000, 1, 0, 0, 1), 1000);
  EXPECT_REJECTED(check_logistics(2000, 1, 0, 77, -1), "(x[78])");
}

}  // namespace
}  // namespace divfit
