// Student-t distributions of one variable.
#pragma once

#include "divfit/families/parametric_family.hpp"

namespace divfit {

// A parameter that is given is held fixed.
struct StudentTOptions {
  std::optional<double> degrees;
  std::optional<double> location;
  std::optional<double> scale;
};

class StudentTFamily final : public ParametricFamily {
 public:
  StudentTFamily() : StudentTFamily(StudentTOptions{}) {}
  explicit StudentTFamily(const StudentTOptions& options);

  AnyDistribution member(const Vector& values) const override;
  Vector values_of(const Distribution& member) const override;
  Vector guess(const Distribution& like) const override;
  Matrix scores(const Vector& values, const VectorView& x) const override;
  std::optional<Limit> limit(const Distribution& member) const override;
};

}  // namespace divfit
