#include "solvers/objectives/node_objective.hpp"

#include <cmath>

#include "divfit/distributions/uniform.hpp"
#include "lib/core/parallel.hpp"
#include "lib/kernels/elementwise.hpp"
#include "solvers/objectives/shares.hpp"
#include "solvers/objectives/sketch.hpp"

namespace divfit {
namespace {

// A moving face is probed by a slab of nodes this thin, in steps of its coordinate.
constexpr double slab_thickness = 1e-30;

// Nodes on one face of a box, with that face's area shared out among them.
Nodes face_nodes(const Bounds& box, const Knot& face) {
  const Index dimension = box.lower.size();
  // Just inside, since a target that ends at this face may have no density on it.
  const double edge = (face.is_upper ? box.upper : box.lower)[face.axis];
  const double opposite = (face.is_upper ? box.lower : box.upper)[face.axis];
  const double position = std::nextafter(std::lerp(edge, opposite, 1e-13), opposite);
  if (dimension == 1) return {Matrix::Constant(1, 1, position), Vector::Zero(1)};
  const auto others = [&](const Vector& all) {
    Vector rest(dimension - 1);
    rest << all.head(face.axis), all.tail(dimension - 1 - face.axis);
    return rest;
  };
  Nodes nodes =
      own_nodes(Uniform::box(others(box.lower), others(box.upper)), dimension == 2 ? 32 : 128, 0);
  Matrix points(nodes.points.rows(), dimension);
  points << nodes.points.leftCols(face.axis), Vector::Constant(points.rows(), position),
      nodes.points.rightCols(dimension - 1 - face.axis);
  nodes.points = std::move(points);
  return nodes;
}

class NodeObjective final : public Objective {
 public:
  explicit NodeObjective(std::unique_ptr<MassCost> cost) : cost_(std::move(cost)) {}

  void recentre(const Distribution& anchor, const std::vector<Knot>& faces) override {
    faces_ = faces;
    anchor_log_total_.reset();
    if (faces_.empty()) place_nodes(anchor);
  }

  double evaluate(const Member& member, VectorOut gradient) override {
    // Nodes must end exactly at each face, so they move with it.
    if (!faces_.empty()) place_nodes(member.distribution);
    const Components components(member.distribution);
    const Index count = nodes_.points.rows();
    const Index block = rows_per_block(nodes_.points.cols());
    std::vector<std::optional<Shares>> shares((count + block - 1) / block);
    Vector log_masses(count);
    for_blocks(count, block, [&](Index begin, Index size) {
      const Shares& own =
          shares[begin / block].emplace(components, nodes_.points.middleRows(begin, size));
      log_masses.segment(begin, size) = own.log_densities + nodes_.log_volumes.segment(begin, size);
    });

    // The total mass that the nodes see tells how well they still resolve the member.
    const double log_total = kernels::log_sum_exp(log_masses.data(), count);
    if (!anchor_log_total_ || !faces_.empty()) anchor_log_total_ = log_total;
    drift_ = std::abs(log_total - *anchor_log_total_);
    if (std::isnan(drift_) || drift_ > 0.25) return infinity;
    log_masses.array() -= log_total;
    Vector masses(count);
    kernels::exp(log_masses.data(), count, 0, masses.data());

    Vector slopes(count);
    const double cost = cost_->evaluate(log_masses, masses, slopes);
    if (gradient.size() == 0 || !std::isfinite(cost)) return cost;
    const Vector pulls = slopes - slopes.sum() * masses;
    gradient += sum_blocks(count, block, [&](Index begin, Index size) {
      Vector part = Vector::Zero(gradient.size());
      shares[begin / block]->add_score(member, nodes_.points.middleRows(begin, size),
                                       pulls.segment(begin, size), part);
      return part;
    });

    for (std::size_t f = 0; f < faces_.size(); ++f) {
      double swept = 0;
      for (Index i = slab_starts_[f]; i < slab_starts_[f + 1]; ++i) {
        const Matrix& by_part = shares[i / block]->by_part;
        const double share = by_part.size() == 0 ? 1 : by_part(i % block, faces_[f].part);
        swept += cost_->cost_of_share(i, log_masses[i], slopes[i], share) +
                 (pulls[i] - slopes[i]) * share;
      }
      // A face that cannot move inwards at finite cost is left to the direct search.
      double& entry = gradient[faces_[f].coordinate];
      entry =
          std::isfinite(swept) ? entry + (faces_[f].is_upper ? swept : -swept) / slab_thickness : 0;
    }
    return cost;
  }

  ObjectiveTraits traits() const override {
    ObjectiveTraits own = cost_->traits();
    own.has_kinks |= !faces_.empty();
    if (nodes_.rule == Rule::quasi_random)
      own.tolerance = std::max(own.tolerance, faces_.empty() ? 1e-11 : 1e-6);
    return own;
  }

  bool follows_anchor() const override {
    return faces_.empty() && (nodes_.rule != Rule::exact_sum || drift_ > 1e-12);
  }

  bool has_drifted() const override {
    return drift_ > (nodes_.rule == Rule::quasi_random ? 0.05 : 0.003);
  }

 private:
  void place_nodes(const Distribution& member) {
    nodes_ = cost_->nodes_for(member);
    slab_starts_ = {nodes_.points.rows()};
    for (std::size_t f = 0; f < faces_.size(); ++f) {
      const Nodes slab = face_nodes(Components(member).parts[faces_[f].part]->bounds(), faces_[f]);
      const Index size = slab.points.rows();
      slab_starts_.push_back(slab_starts_.back() + size);
      nodes_.points.conservativeResize(slab_starts_.back(), Eigen::NoChange);
      nodes_.points.bottomRows(size) = slab.points;
      nodes_.log_volumes.conservativeResize(slab_starts_.back());
      nodes_.log_volumes.tail(size) =
          slab.log_volumes.array() + std::log(slab_thickness) + std::log(faces_[f].rate);
    }
    cost_->place(nodes_);
  }

  std::unique_ptr<MassCost> cost_;
  std::vector<Knot> faces_;
  Nodes nodes_;
  std::vector<Index> slab_starts_;
  std::optional<double> anchor_log_total_;
  double drift_ = 0;
};

}  // namespace

std::unique_ptr<Objective> node_objective(std::unique_ptr<MassCost> cost) {
  return std::make_unique<NodeObjective>(std::move(cost));
}

}  // namespace divfit
