// Fits one mixture to rows that are spread over several processes:
//   mpirun -n 2 build/bin/example_sharded_mixture
#include <divfit/divfit.hpp>
#include <divfit/shards/mpi.hpp>
#include <iostream>

using namespace divfit;

void fit_together(const Ranks& ranks) {
  // Stands in for reading this rank's own file.
  const Vector ones = Vector::Ones(8);
  const Mixture source{{0.5, 0.3, 0.2},
                       {Gaussian::diagonal(-ones, ones), Gaussian::diagonal(ones, 2 * ones),
                        Gaussian::diagonal(4 * ones, ones)}};
  const ShardedSamples data{source.draws(200'000, ranks.rank()), ranks};

  const Fit result = fit(data, MixtureFamily{GaussianFamily{}, {.k = 3}});
  if (ranks.rank() > 0) return;
  std::cout << data << '\n'
            << result << result.evaluations << " evaluations, " << ranks.traffic().exchanges
            << " exchanges, " << ranks.traffic().bytes << " bytes from each rank\n";
}

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
  const MpiRanks ranks;
  int status = 0;
  try {
    ranks.run([&] { fit_together(ranks); });
  } catch (const std::runtime_error& error) {
    std::cerr << error.what() << '\n';
    status = 1;
  }
  MPI_Finalize();
  return status;
}
