// Armadillo's side of the peer benchmark on mixtures: 10 steps of k-means, and up to 100 of EM.
#include <armadillo>

#include "tests/benchmarks/driver.hpp"

namespace {
using namespace divfit;

template <class Model>
double learn(const arma::mat& columns, arma::uword k) {
  arma::arma_rng::set_seed(0);
  Model model;
  model.learn(columns, k, arma::maha_dist, arma::random_subset, 10, 100, 1e-10, false);
  return model.avg_log_p(columns);
}

void mixture(const driver::Job& job) {
  const Matrix points = job.matrix("points");
  const arma::mat columns = arma::mat(points.data(), points.rows(), points.cols()).t();
  const auto k = static_cast<arma::uword>(job.number("k"));
  const bool is_full = job.number("full") != 0;
  driver::time([&] {
    return is_full ? learn<arma::gmm_full>(columns, k) : learn<arma::gmm_diag>(columns, k);
  });
}

}  // namespace

int main(int argc, char** argv) { return driver::run(argc, argv, {{"mixture", mixture}}); }
