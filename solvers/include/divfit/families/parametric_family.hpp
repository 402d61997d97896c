// A base for a family of one variable with a few named parameters. It supplies the chart, scaled by
// the Fisher information, and holds parameters fixed.
#pragma once

#include "divfit/families/family.hpp"

namespace divfit {

enum class Domain { real, positive, probability, integer };

struct FamilyParameter {
  std::string name;
  Domain domain = Domain::real;
  std::optional<double> held;
};

class ParametricFamily : public Family {
 public:
  ParametricFamily(std::string name, Kind kind, std::vector<FamilyParameter> parameters);

  // `values` has one entry for each parameter, in order.
  virtual AnyDistribution member(const Vector& values) const = 0;
  virtual Vector values_of(const Distribution& member) const = 0;
  // Rough values for a member near `like`. Held ones are overwritten.
  virtual Vector guess(const Distribution& like) const = 0;
  // The derivative of the log density in each parameter, with a row for each x in the support.
  virtual Matrix scores(const Vector& values, const VectorView& x) const = 0;

  std::string name() const final;
  Kind kind() const final { return kind_; }
  AnyDistribution start(const Distribution& like) const final;
  Chart chart(const Distribution& anchor) const final;
  Index parameter_count(const Distribution& member) const final;

 protected:
  const std::optional<double>& held(Index parameter) const { return parameters_[parameter].held; }

 private:
  std::string name_;
  Kind kind_;
  std::vector<FamilyParameter> parameters_;
};

}  // namespace divfit
