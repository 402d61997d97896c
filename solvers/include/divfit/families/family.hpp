// A family is a set of distributions with smooth coordinates. It knows nothing of divergences.
// For a family of one variable, deriving from ParametricFamily is less work than this interface.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "divfit/core/any.hpp"
#include "divfit/distributions/distribution.hpp"

namespace divfit {

struct Member {
  AnyDistribution distribution;
  // Adds Σ weights[i] ∇ log q(points.row(i)) to `gradient`, in the chart's coordinates. For a
  // mixture, q is one component times its weight; otherwise `part` is 0. Threads may share it.
  std::function<void(Index part, const MatrixView& points, const VectorView& weights,
                     VectorOut gradient)>
      add_score;
};

// Unconstrained coordinates around one member, the anchor, which sits at 0. A unit step moves
// about one standard deviation, so that a fit does not depend on the units of the data.
struct Chart {
  Index size = 0;
  // Throws std::invalid_argument for a step that leaves the family.
  std::function<Member(const VectorView& step)> at;
};

// A free parameter that moves the support: an integer, or one face of a box.
struct Knot {
  double value = 0;
  bool is_integer = false;
  // The search stops here.
  double maximum = infinity;

  // For a face: its component, its axis, whether it is the upper one, and the chart coordinate
  // that moves it by `rate` for each unit.
  Index part = 0;
  Index axis = 0;
  bool is_upper = false;
  Index coordinate = 0;
  double rate = 0;
};

// What members tend to as a parameter grows without bound.
struct Limit {
  AnyDistribution distribution;
  std::string reason;
};

class Family {
 public:
  virtual ~Family() = default;

  // As the command line spells it, such as "binomial(n=4)".
  virtual std::string name() const = 0;
  // Discrete or continuous.
  virtual Kind kind() const = 0;
  virtual bool is_univariate() const { return true; }

  // A member near `like`, which may be samples or an earlier fit. Usually it matches moments.
  virtual AnyDistribution start(const Distribution& like) const = 0;
  // The family must outlive the chart.
  virtual Chart chart(const Distribution& anchor) const = 0;
  virtual Index parameter_count(const Distribution& member) const;

  // The member nearest the target by forward KL, where a formula gives it.
  virtual std::optional<AnyDistribution> closed_form(const Distribution& target) const;
  virtual std::vector<Knot> knots(const Distribution& member) const;
  // Throws std::invalid_argument for a value that leaves the family.
  virtual AnyDistribution with_knot(const Distribution& member, Index knot, double value) const;
  virtual std::optional<Limit> limit(const Distribution& member) const;
};

using AnyFamily = Any<Family>;

}  // namespace divfit
