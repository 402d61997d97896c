// A signed measure made of atoms and Gaussians, and its squared norm under a kernel. The MMD is
// the norm of p − q.
#pragma once

#include <vector>

#include "divfit/distributions/gaussian.hpp"
#include "divfit/divergences/mmd.hpp"

namespace divfit {

struct Embedding {
  struct Cloud {
    Matrix points;
    Vector weights;
  };
  struct Normal {
    double weight;
    const Gaussian* gaussian;
  };

  std::vector<Cloud> clouds;
  std::vector<Normal> normals;  // only under the RBF kernel

  // Clouds on the same points merge, so that equal masses cancel exactly.
  void add(Cloud cloud);
};

// Clouds with more pairs of points than this have a random share of them summed.
struct PairLimit {
  double pairs = infinity;
  std::uint64_t seed = 0;
};

// For the RBF kernel these use k − 1, which keeps its digits where k is near 1, and makes no
// difference to a measure of total weight 0. γ must be settled.
Estimate squared_norm(const Embedding& embedding, const Mmd& kernel, const PairLimit& limit = {});
// Past the limit this has no bias, but noise that only replicates can show.
double inner_product(const Embedding& a, const Embedding& b, const Mmd& kernel,
                     const PairLimit& limit = {});

// The measure itself, under a limit of the caller's.
Estimate mmd_within(const Distribution& p, const Distribution& q, const Mmd& kernel,
                    const PairLimit& limit);

}  // namespace divfit
