// The fixed draws, and the gradient of the ELBO on them for every form of q.
#include "solvers/posterior/objective.hpp"

#include "solvers/posterior/form.hpp"
#include "solvers/posterior/noise.hpp"
#include "tests/posterior/targets.hpp"
#include "tests/support/expect.hpp"

namespace divfit::reverse_kl {
namespace {

TEST(FixedNoise, HasTheIdentityAsItsSecondMoment) {
  Random random(0);
  const ShapePtr shape = dense_shape(Vector::Zero(6), Matrix::Identity(6, 6));
  for (const Index pairs : {fewest_pairs(*shape), Index{200}}) {
    const Noise noise = fixed_noise(*shape, pairs, random);
    const Matrix weighted = 2 * noise.weights.head(pairs).asDiagonal() * noise.rows;
    EXPECT_NEAR(noise.weights.sum(), 1, 1e-12);
    EXPECT_TRUE(weighted.transpose().lazyProduct(noise.rows).isIdentity(1e-10));
  }
}

TEST(FixedDrawObjective, HasAGradientThatMatchesDifferences) {
  const Posterior target = known::posterior_of(4, known::funnel);
  const FitOptions options;
  Evaluator evaluator(target.model());
  Budget budget(options);
  Problem problem{evaluator, budget, Random(0)};
  const std::vector<Gaussian> nears = {test::equicorrelated(4, 0.4),
                                       Gaussian::diagonal(Vector::Zero(4), Vector::Ones(4))};
  for (const Form form : {Form{.dense = true}, Form{}, Form{.rank = 2}, Form{.isotropic = true}}) {
    for (const Gaussian& near : nears) {
      const ShapePtr shape = shape_near(near, form, problem.random);
      const Candidate pair({shape, shape->placed(Vector::Ones(4), 0.7)},
                           Vector::LinSpaced(2, 0, 1));
      for (const Candidate& q : {Candidate(shape), pair}) {
        FixedDrawObjective objective(problem, q, fixed_noise(*shape, 32, problem.random));
        const Vector step = 0.1 * problem.random.normals(q.step_size(), 1);
        Vector gradient(step.size());
        Vector unused(step.size());
        objective(step, gradient);
        for (Index i = 0; i < step.size(); ++i) {
          const Vector nudge = 1e-5 * Vector::Unit(step.size(), i);
          const double rise = objective(step + nudge, unused) - objective(step - nudge, unused);
          EXPECT_NEAR(gradient[i], rise / 2e-5, 1e-6 * (1 + gradient.norm())) << i;
        }
      }
    }
  }
}

}  // namespace
}  // namespace divfit::reverse_kl
