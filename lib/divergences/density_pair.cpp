#include "lib/divergences/density_pair.hpp"

#include <cmath>
#include <mutex>

#include "divfit/distributions/gaussian.hpp"
#include "divfit/distributions/samples.hpp"
#include "divfit/distributions/uniform.hpp"
#include "lib/core/checks.hpp"
#include "lib/core/parallel.hpp"
#include "lib/divergences/gaussian_pair.hpp"
#include "lib/kernels/elementwise.hpp"
#include "lib/nodes/line_integral.hpp"
#include "lib/nodes/nodes.hpp"

namespace divfit {
namespace {

constexpr Index mass_block = 32768;
constexpr Index term_block = 4096;

bool share_values(const Table& p, const Table& q) {
  return p.size() == q.size() && ((p.is_indexed() && q.is_indexed()) || p.values() == q.values());
}

// Probabilities made from logits may have underflowed.
bool has_exact_masses(const Table& table) {
  return !table.has_logits() || table.probabilities().minCoeff() > 1e-300;
}

// The masses of both tables on the union of their values, as two columns.
Matrix aligned_masses(const Table& p, const Table& q) {
  const Vector p_values = p.values();
  const Vector q_values = q.values();
  Matrix masses(p.size() + q.size(), 2);
  Index count = 0;
  for (Index i = 0, j = 0; i < p.size() || j < q.size(); ++count) {
    const double x = i < p.size() ? p_values[i] : infinity;
    const double y = j < q.size() ? q_values[j] : infinity;
    masses(count, 0) = x <= y ? p.probabilities()[i++] : 0;
    masses(count, 1) = y <= x ? q.probabilities()[j++] : 0;
  }
  return masses.topRows(count);
}

double sum_masses(const VectorView& p, const VectorView& q, const FDivergence& divergence) {
  return sum_blocks(p.size(), mass_block, [&](Index begin, Index size) {
    return divergence.sum_over_masses(p.segment(begin, size), q.segment(begin, size));
  });
}

double sum_logs(const VectorView& log_p, const VectorView& log_q,
                const DensityPair::Integrand& integrand) {
  return sum_blocks(log_p.size(), term_block, [&](Index begin, Index size) {
    Vector values(size);
    integrand(log_p.segment(begin, size), log_q.segment(begin, size), values);
    return values.sum();
  });
}

// The logarithms of the shares of `box` that lie inside and outside `other`.
std::pair<double, double> log_shares(const Uniform& box, const Uniform& other) {
  double inside = 0;
  for (Index j = 0; j < box.dimension(); ++j) {
    const double lower = std::max(box.lower()[j], other.lower()[j]);
    const double upper = std::min(box.upper()[j], other.upper()[j]);
    const double width = box.upper()[j] - box.lower()[j];
    const double cut = ((lower - box.lower()[j]) + (box.upper()[j] - upper)) / width;
    inside += cut < 0.5 ? std::log1p(-cut) : std::log(std::max(upper - lower, 0.0) / width);
  }
  return {inside, std::log(0 - std::expm1(inside))};
}

// Whether f has a corner at 1, as total variation's does.
bool has_corner(const FDivergence& divergence) {
  Eigen::Vector2d values;
  Eigen::Vector2d slopes;
  divergence.terms(Eigen::Vector2d(-1e-9, 1e-9), Eigen::Vector2d(0, 0), values, slopes);
  return std::abs(slopes[0] - slopes[1]) > 1e-5;
}

}  // namespace

std::optional<Table> tabulate(const Distribution& samples, const Distribution& other) {
  if (samples.dimension() != 1 || other.kind() == Kind::continuous) return std::nullopt;
  const Atoms atoms = samples.atoms();
  const bool is_discrete =
      (atoms.points.array() == atoms.points.array().floor()).all() ||
      (other.kind() == Kind::discrete && other.log_densities(atoms.points).minCoeff() > -infinity);
  if (!is_discrete) return std::nullopt;
  return Table::from_probabilities(atoms.masses).on(atoms.points.col(0));
}

DensityPair::DensityPair(const Distribution& p, const Distribution& q, const Divergence& divergence,
                         std::uint64_t seed)
    : given_p_(p), given_q_(q), seed_(seed) {
  const auto table_of = [&](const Distribution& samples, const Distribution& other) {
    if (auto table = tabulate(samples, other)) return *std::move(table);
    reject(
        "{} needs densities, and {} have none: use wasserstein, mmd or frechet, cross-entropy "
        "against a density, or make a histogram first",
        divergence.name(), samples.describe());
  };
  if (p.kind() == Kind::sampled) own_p_ = table_of(p, q);
  if (q.kind() == Kind::sampled) own_q_ = table_of(q, p);
  if (p.kind() == Kind::continuous) simplify();
}

void DensityPair::simplify() {
  const auto* p_box = dynamic_cast<const Uniform*>(&given_p_);
  const auto* q_box = dynamic_cast<const Uniform*>(&given_q_);
  if (p_box && q_box) {
    // The ratio is constant on each of three regions: p's alone, the overlap, and q's alone.
    const auto [p_inside, p_outside] = log_shares(*p_box, *q_box);
    const auto [q_inside, q_outside] = log_shares(*q_box, *p_box);
    own_p_ = Table::from_logits({p_outside, p_inside, -infinity});
    own_q_ = Table::from_logits({-infinity, q_inside, q_outside});
    sum_method_ = "closed form";
  }
  const auto* p_normal = dynamic_cast<const Gaussian*>(&given_p_);
  const auto* q_normal = dynamic_cast<const Gaussian*>(&given_q_);
  if (p_normal && q_normal && given_p_.dimension() > 1 && share_covariance(*p_normal, *q_normal)) {
    // The ratio varies only along the line between the means.
    own_p_ = Gaussian(q_normal->to_standard(p_normal->mean().transpose()).stableNorm(), 1);
    own_q_ = Gaussian(0, 1);
  }
}

bool DensityPair::is_disjoint() const {
  if (p().kind() != q().kind()) return true;
  const Bounds a = p().bounds();
  const Bounds b = q().bounds();
  const double overlap = (a.upper.cwiseMin(b.upper) - a.lower.cwiseMax(b.lower)).minCoeff();
  return overlap < 0 || (overlap == 0 && p().kind() == Kind::continuous);
}

bool DensityPair::escapes(const Distribution& inner, const Distribution& outer) {
  if (inner.kind() != outer.kind()) return true;
  const Bounds a = inner.bounds();
  const Bounds b = outer.bounds();
  return (a.lower.array() < b.lower.array()).any() || (a.upper.array() > b.upper.array()).any();
}

Estimate DensityPair::sum(const FDivergence& divergence) const {
  const double cost_without_p = divergence.cost_where_p_is_zero();
  const double cost_without_q = divergence.cost_where_q_is_zero();
  if (is_disjoint()) return {cost_without_p + cost_without_q, 0, "disjoint supports"};
  if ((std::isinf(cost_without_q) && p_escapes()) || (std::isinf(cost_without_p) && q_escapes())) {
    return {infinity, 0, "unequal supports"};
  }

  const auto* p_table = dynamic_cast<const Table*>(&p());
  const auto* q_table = dynamic_cast<const Table*>(&q());
  if (p_table && q_table && has_exact_masses(*p_table) && has_exact_masses(*q_table)) {
    if (share_values(*p_table, *q_table)) {
      return {sum_masses(p_table->probabilities(), q_table->probabilities(), divergence), 0,
              sum_method_};
    }
    const Matrix masses = aligned_masses(*p_table, *q_table);
    return {sum_masses(masses.col(0), masses.col(1), divergence), 0, sum_method_};
  }
  return integral(
      [&](const VectorView& log_p, const VectorView& log_q, VectorOut values) {
        Vector slopes(values.size());
        divergence.terms(log_p, log_q, values, slopes);
      },
      has_corner(divergence));
}

Estimate DensityPair::integral(const Integrand& integrand, bool has_kink) const {
  const auto* p_table = dynamic_cast<const Table*>(&p());
  const auto* q_table = dynamic_cast<const Table*>(&q());
  if (p_table && q_table && share_values(*p_table, *q_table)) {
    return {sum_logs(p_table->log_probabilities(), q_table->log_probabilities(), integrand), 0,
            sum_method_};
  }
  if (p().kind() != Kind::continuous || p().dimension() > 1) {
    return integrate({&p(), &q()}, seed_, [&](const Nodes& nodes) {
      return sum_logs(p().log_densities(nodes.points) + nodes.log_volumes,
                      q().log_densities(nodes.points) + nodes.log_volumes, integrand);
    });
  }

  Line line = line_under({&p(), &q()});
  if (has_kink)
    mark_crossings(line, [&](double x) { return p().log_density(x) - q().log_density(x); });
  return integrate_line(
      line, [&](const VectorView& x, const VectorView& log_weights, VectorOut values) {
        Matrix logs(x.size(), 2);
        p().write_log_densities(x, logs.col(0));
        q().write_log_densities(x, logs.col(1));
        // A node that rounds onto a pole stands for no mass.
        logs = (logs.array() == infinity).select(-infinity, logs).colwise() + log_weights;
        integrand(logs.col(0), logs.col(1), values);
      });
}

Estimate DensityPair::log_moment(double order) const {
  if (is_disjoint()) return {order < 1 ? -infinity : infinity, 0, "disjoint supports"};
  // The integrand is divided by exp(shift), and the sum redone until that is near its peak.
  double shift = 0;
  for (int attempt = 1;; ++attempt) {
    double peak = -infinity;
    std::mutex peak_mutex;
    Estimate moment =
        integral([&](const VectorView& log_p, const VectorView& log_q, VectorOut values) {
          for (Index i = 0; i < values.size(); ++i) {
            values[i] =
                log_p[i] == -infinity ? -infinity : order * log_p[i] + (1 - order) * log_q[i];
          }
          const double largest = values.maxCoeff();
          kernels::exp(values.data(), values.size(), -shift, values.data());
          const std::scoped_lock lock(peak_mutex);
          peak = std::max(peak, largest);
        });
    if (std::isinf(peak)) return {peak, 0, moment.method};
    if (std::abs(peak - shift) < 500 || attempt == 12) {
      moment.error = moment.value > 0 ? moment.error / moment.value : 0;
      moment.value = shift + std::log(moment.value);
      return moment;
    }
    shift = peak;
  }
}

}  // namespace divfit
