#include "tests/posterior/targets.hpp"

#include <cmath>

#include "divfit/distributions/log_densities.hpp"

namespace divfit::test {
namespace {

// Rows w with ‖w (x − mean)‖² the squared Mahalanobis distance.
Matrix whitening_of(const Gaussian& gaussian) {
  const Index size = gaussian.dimension();
  const Gaussian centred = Gaussian::from_cholesky(Vector::Zero(size), gaussian.cholesky_factor());
  return centred.to_standard(Matrix::Identity(size, size)).transpose();
}

}  // namespace

Posterior mixture_target(const std::vector<double>& weights, const std::vector<Gaussian>& parts) {
  const Index size = parts.front().dimension();
  std::vector<Matrix> whitenings;
  Vector peaks(parts.size());
  for (std::size_t k = 0; k < parts.size(); ++k) {
    whitenings.push_back(whitening_of(parts[k]));
    peaks[k] = std::log(weights[k]) - 0.5 * (size * log_two_pi + parts[k].log_determinant());
  }
  return known::posterior_of(size, [=](const VectorView& x, VectorOut gradient) {
    Vector terms = peaks;
    Matrix slopes(size, peaks.size());
    for (Index k = 0; k < peaks.size(); ++k) {
      const Vector z = whitenings[k].lazyProduct(Vector(x - parts[k].mean()));
      terms[k] -= 0.5 * z.squaredNorm();
      slopes.col(k) = -whitenings[k].transpose().lazyProduct(z);
    }
    const Vector shares = (terms.array() - terms.maxCoeff()).exp();
    gradient = slopes.lazyProduct(shares) / shares.sum();
    return terms.maxCoeff() + std::log(shares.sum());
  });
}

Posterior gaussian_target(const Gaussian& gaussian, double log_evidence) {
  const Posterior normalised = mixture_target({1}, {gaussian});
  return known::posterior_of(gaussian.dimension(),
                             [=](const VectorView& x, const VectorOut& gradient) {
                               return normalised.model().log_density(x, gradient) + log_evidence;
                             });
}

Gaussian equicorrelated(Index dimension, double correlation) {
  Matrix covariance = Matrix::Constant(dimension, dimension, correlation);
  covariance.diagonal().setOnes();
  return Gaussian::full(Vector::LinSpaced(dimension, -1, 2), covariance);
}

Posterior student_target(Index dimension, double degrees) {
  const double peak = student_t_log_density(0.0, degrees, 0.0, 1.0);
  return known::posterior_of(dimension, [=](const VectorView& x, VectorOut gradient) {
    gradient = -(degrees + 1) * x.array() / (degrees + x.array().square());
    return dimension * peak - 0.5 * (degrees + 1) * (x.array().square() / degrees).log1p().sum();
  });
}

Posterior two_mode_target() {
  return mixture_target({0.6, 0.4}, {Gaussian(-3, 1), Gaussian(3, 0.7)});
}

Posterior grouped_regression(Index groups) {
  Random random(1);
  Matrix x = random.normals(4, groups);
  x.rowwise() -= Vector(x.colwise().mean()).transpose();
  Matrix y = 0.5 * random.normals(4, groups);
  for (Index g = 0; g < groups; ++g) {
    const double intercept = 1 + 0.8 * random.normal();
    y.col(g).array() += intercept + (-0.5 + 0.4 * random.normal()) * x.col(g).array();
  }
  const auto log_joint = [=](const VectorView& at, VectorOut gradient) {
    double total = -0.5 * at.head(5).squaredNorm() / 25;
    gradient.head(5) = -at.head(5) / 25;
    for (Index effect = 0; effect < 2; ++effect) {
      const double sd = at[2 + effect];
      const Vector z = (at.segment(5 + effect * groups, groups).array() - at[effect]) / sd;
      total -= 0.5 * z.squaredNorm() + groups * std::log(sd);
      gradient.segment(5 + effect * groups, groups) = -z / sd;
      gradient[effect] += z.sum() / sd;
      gradient[2 + effect] += (z.squaredNorm() - groups) / sd;
    }
    const double sigma = at[4];
    double squares = 0;
    for (Index g = 0; g < groups; ++g) {
      for (Index row = 0; row < 4; ++row) {
        const double z = (y(row, g) - at[5 + g] - at[5 + groups + g] * x(row, g)) / sigma;
        squares += z * z;
        gradient[5 + g] += z / sigma;
        gradient[5 + groups + g] += z * x(row, g) / sigma;
      }
    }
    gradient[4] += (squares - y.size()) / sigma;
    return total - 0.5 * squares - y.size() * std::log(sigma);
  };
  return Posterior::with_gradient({reals("mean", 2), positives("sd", 2), positive("sigma"),
                                   reals("intercept", groups), reals("slope", groups)},
                                  log_joint, {.thread_safe = true});
}

double gaussian_kl(const Distribution& q, const Gaussian& p) {
  const Matrix whitening = whitening_of(p);
  const auto& fitted = dynamic_cast<const Gaussian&>(q);
  const double spread = whitening.lazyProduct(fitted.cholesky_factor()).squaredNorm();
  const double shift = whitening.lazyProduct(Vector(q.mean() - p.mean())).squaredNorm();
  return 0.5 * (spread + shift - p.dimension() + p.log_determinant() - fitted.log_determinant());
}

}  // namespace divfit::test
