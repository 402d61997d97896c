#include "lib/sampling/resampling.hpp"

namespace divfit {

std::vector<Index> systematic_choices(const VectorView& weights, Index count, Random& random) {
  Index last = weights.size() - 1;
  while (last > 0 && weights[last] == 0) --last;
  const double spacing = weights.sum() / count;
  const double offset = random.uniform();
  std::vector<Index> choices(count);
  Index row = 0;
  double reached = weights[0];
  for (Index i = 0; i < count; ++i) {
    while (row < last && reached < (i + offset) * spacing) reached += weights[++row];
    choices[i] = row;
  }
  return choices;
}

}  // namespace divfit
