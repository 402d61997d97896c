#include "divfit/families/poisson_family.hpp"

#include <algorithm>
#include <cmath>

#include "divfit/distributions/poisson.hpp"
#include "solvers/families/members.hpp"

namespace divfit {

PoissonFamily::PoissonFamily(const PoissonOptions& options)
    : ParametricFamily("poisson", Kind::discrete, {{"rate", Domain::positive, options.rate}}) {}

AnyDistribution PoissonFamily::member(const Vector& values) const { return Poisson(values[0]); }

Vector PoissonFamily::values_of(const Distribution& member) const {
  return Vector::Constant(1, member_as<Poisson>(member).rate());
}

Vector PoissonFamily::guess(const Distribution& like) const {
  const double mean = like.mean()[0];
  return Vector::Constant(1, mean > 0 ? mean : like.bounds().upper[0] > 0 ? 0.1 : 0);
}

Matrix PoissonFamily::scores(const Vector& values, const VectorView& x) const {
  return x.array() / values[0] - 1;
}

}  // namespace divfit
