// Named parameters, and the map from unconstrained coordinates to the user's scale. This is plain
// data, so a saved fit can carry it and be read without the model.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "divfit/core/arrays.hpp"

namespace divfit {

enum class Constraint {
  bounds,   // each entry apart: u, lower + exp u, upper − exp u, or a scaled logistic of u
  ordered,  // u₁, then steps of exp uₖ
  simplex,  // positive entries that sum to 1: the softmax of an isometric log-ratio
};

struct Parameter {
  std::string name;
  // Empty for a scalar, {size} for a vector, {rows, columns} for a matrix.
  std::vector<Index> shape;
  Constraint constraint = Constraint::bounds;
  double lower = -infinity;
  double upper = infinity;

  // A copy with a bound on every entry, as in reals("p", 3).above(0).below(1).
  Parameter above(double bound) const;
  Parameter below(double bound) const;

  // Values on the user's scale, and unconstrained coordinates. A simplex has one coordinate fewer.
  Index size() const;
  Index dimension() const { return size() - (constraint == Constraint::simplex ? 1 : 0); }

  bool operator==(const Parameter&) const = default;
};

Parameter real(std::string name);
Parameter positive(std::string name);
Parameter bounded(std::string name, double lower, double upper);
Parameter reals(std::string name, Index size);
Parameter positives(std::string name, Index size);
Parameter ordered(std::string name, Index size);
Parameter simplex(std::string name, Index size);
Parameter real_matrix(std::string name, Index rows, Index columns);

// A point in unconstrained coordinates, with log |∂values/∂point| there. The log density of the
// point is that of the values plus `log_jacobian`.
struct Unconstrained {
  Vector point;
  double log_jacobian = 0;
};

// Values lie in the order of declaration, and a matrix column by column.
class Parameters {
 public:
  // Where one parameter lies among the values.
  struct Slot {
    Index offset;
    Index rows;
    Index columns;
  };

  Parameters() = default;
  Parameters(std::vector<Parameter> list);
  Parameters(std::initializer_list<Parameter> list) : Parameters(std::vector<Parameter>(list)) {}

  const std::vector<Parameter>& list() const { return list_; }
  Index dimension() const { return dimension_; }
  Index size() const { return size_; }
  // Whether the values are the coordinates themselves.
  bool unconstrained() const { return unconstrained_; }
  // One for each value, counted from 1: "mu", "eta[3]", "B[2,1]".
  std::vector<std::string> names() const;
  // One for each coordinate: the name of the value that it mainly moves.
  std::vector<std::string> coordinate_names() const;
  // Throws if there is no such name, or if it has not `rank` indices.
  Slot find(std::string_view name, int rank) const {
    for (std::size_t index = 0; index < list_.size(); ++index) {
      if (list_[index].name == name && std::ssize(list_[index].shape) == rank) return slots_[index];
    }
    reject_name(name);
  }

  Vector constrain(const VectorView& point) const;
  // Throws if a value breaks its constraint.
  Unconstrained unconstrain(const VectorView& values) const;

  // The unchecked steps of an evaluation. The first returns the log Jacobian. The second turns the
  // gradient of a function of the values into that of the function plus the log Jacobian.
  double write_values(const double* point, double* values) const;
  void pull_back(const double* point, const double* values, const double* value_gradient,
                 double* gradient) const;

 private:
  [[noreturn]] void reject_name(std::string_view name) const;

  std::vector<Parameter> list_;
  std::vector<Slot> slots_;
  Index dimension_ = 0;
  Index size_ = 0;
  bool unconstrained_ = true;
};

}  // namespace divfit
