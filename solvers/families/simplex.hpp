// Coordinates for masses that sum to 1, some of which may be held: a table, or a mixture's weights.
#pragma once

#include <string_view>

#include "divfit/families/held.hpp"

namespace divfit {

// The held masses, with what they leave shared out in proportion to the other `masses`.
Vector hold_in_simplex(const Vector& masses, const Held& held, std::string_view argument);

// How much longer the steps are for something that carries only this share of the mass.
double step_gain(double mass);

class Simplex {
 public:
  Simplex(const Vector& anchor, const Held& held);

  Index size() const { return anchor_.size(); }
  // Each free mass is multiplied by the exponential of its step; then the free ones are rescaled.
  Vector at(const VectorView& step) const;
  // The gradient of Σ totals[i] log masses[i].
  Vector score(const Vector& masses, const Vector& totals) const;

 private:
  Vector anchor_;
  Vector gains_;  // 0 where held
  double free_mass_ = 0;
};

}  // namespace divfit
