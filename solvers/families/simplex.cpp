#include "solvers/families/simplex.hpp"

#include <cmath>

#include "lib/core/checks.hpp"

namespace divfit {

Vector hold_in_simplex(const Vector& masses, const Held& held, std::string_view argument) {
  if (!held.any()) return masses / masses.sum();
  const Vector fixed = held.applied_to(Vector::Zero(masses.size()), argument);
  require_non_negative(argument, fixed);
  Vector shares = masses;
  for (Index i = 0; i < masses.size(); ++i) shares[i] = held[i] ? 0 : std::max(masses[i], 1e-300);
  const double left = 1 - fixed.sum();
  if (left < -1e-6 || (shares.sum() == 0 && left > 1e-6)) {
    reject("{} that are held sum to {}, but all together must sum to 1", argument, fixed.sum());
  }
  return shares.sum() == 0 ? fixed : Vector(fixed + shares / shares.sum() * std::max(left, 0.0));
}

double step_gain(double mass) { return 1 / std::sqrt(std::max(mass, 1e-3)); }

Simplex::Simplex(const Vector& anchor, const Held& held) : anchor_(anchor), gains_(anchor.size()) {
  for (Index i = 0; i < size(); ++i) {
    gains_[i] = held[i] || anchor[i] == 0 ? 0 : step_gain(anchor[i]);
    if (gains_[i] > 0) free_mass_ += anchor[i];
  }
}

Vector Simplex::at(const VectorView& step) const {
  if (step.isZero(0)) return anchor_;
  const Vector changes = gains_.cwiseProduct(step);
  const double largest = changes.maxCoeff();
  Vector grown(size());
  // The floor keeps a mass that dwindles from dropping out of the chart.
  for (Index i = 0; i < size(); ++i) {
    grown[i] = gains_[i] > 0 ? std::max(anchor_[i] * std::exp(changes[i] - largest), 1e-300) : 0;
  }
  return (gains_.array() > 0).select(grown / grown.sum() * free_mass_, anchor_);
}

Vector Simplex::score(const Vector& masses, const Vector& totals) const {
  if (free_mass_ == 0) return Vector::Zero(size());
  const double free_total = (gains_.array() > 0).select(totals, 0).sum();
  return gains_.cwiseProduct(totals - masses * (free_total / free_mass_));
}

}  // namespace divfit
