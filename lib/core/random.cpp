#include "divfit/core/random.hpp"

#include <boost/random/gamma_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_int_distribution.hpp>

namespace divfit {

// The odd multiplier keeps (seed, stream) apart from (seed + 1, stream − 1).
Random::Random(std::uint64_t seed, std::uint64_t stream)
    : engine_(seed + 0x9e3779b97f4a7c15 * stream) {}

// Boost's distributions, unlike the standard library's, give the same draws everywhere.
double Random::normal() { return boost::random::normal_distribution<double>{}(engine_); }

double Random::gamma(double shape) {
  return boost::random::gamma_distribution<double>{shape}(engine_);
}

Index Random::below(Index count) {
  return boost::random::uniform_int_distribution<Index>{0, count - 1}(engine_);
}

void Random::shuffle(std::span<Index> indices) {
  for (Index i = std::ssize(indices) - 1; i > 0; --i) std::swap(indices[i], indices[below(i + 1)]);
}

Matrix Random::uniforms(Index rows, Index columns) {
  Matrix values(rows, columns);
  for (double& value : values.reshaped()) value = uniform();
  return values;
}

Matrix Random::normals(Index rows, Index columns) {
  Matrix values(rows, columns);
  for (double& value : values.reshaped()) value = normal();
  return values;
}

}  // namespace divfit
