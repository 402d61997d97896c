#include "lib/nodes/line_integral.hpp"

#include <algorithm>
#include <array>
#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/quadrature/gauss_kronrod.hpp>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <span>

#include "divfit/distributions/mixture.hpp"
#include "lib/core/checks.hpp"
#include "lib/core/parallel.hpp"
#include "lib/nodes/panels.hpp"

namespace divfit {
namespace {

// The Gauss rule's error, which is what can be seen, is far larger than the Kronrod rule's.
constexpr double line_tolerance = 1e-10;
constexpr double probe_ratio = 16;
// Where a logarithmic stretch is first cut, counted from its inner end.
constexpr std::array<double, 6> stretch_cuts = {0, 1, 4, 16, 64, 200};

// x = t if `side` is 0, and anchor + side·eᵗ otherwise, for t from `from` to `to`.
struct Panel {
  double from;
  double to;
  double anchor = 0;
  double side = 0;
  double value = 0;
  double error = 0;
  bool is_noise = false;
};

// What lies past x = anchor + side·distance, away from the anchor if `outward`, else towards it.
struct Remainder {
  double anchor;
  double side;
  double distance;
  bool outward;
};

void evaluate_panels(std::span<Panel> panels, const LineIntegrand& integrand) {
  using Kronrod = boost::math::quadrature::gauss_kronrod<double, 15>;
  using Gauss = boost::math::quadrature::gauss<double, 7>;
  constexpr Index points = 15;
  constexpr Index centre = 7;
  for_blocks(std::ssize(panels), 256, [&](Index begin, Index size) {
    Vector x(size * points);
    Vector log_weights(x.size());
    Vector values(x.size());
    Index at = 0;
    for (const Panel& panel : panels.subspan(begin, size)) {
      const double radius = (panel.to - panel.from) / 2;
      const double log_radius = std::log(radius);
      for (Index i = -centre; i <= centre; ++i, ++at) {
        const double t =
            panel.from + radius * (1 + std::copysign(Kronrod::abscissa()[std::abs(i)], i));
        x[at] = panel.side == 0 ? t : panel.anchor + panel.side * std::exp(t);
        log_weights[at] = panel.side == 0 ? log_radius : log_radius + t;
      }
    }
    integrand(x, log_weights, values);
    at = 0;
    for (Panel& panel : panels.subspan(begin, size)) {
      double fine = 0;
      double coarse = 0;
      for (Index i = -centre; i <= centre; ++i, ++at) {
        fine += Kronrod::weights()[std::abs(i)] * values[at];
        if (i % 2 == 0) coarse += Gauss::weights()[std::abs(i) / 2] * values[at];
      }
      panel.value = fine;
      panel.error = std::abs(fine - coarse);
    }
  });
}

// The integral from u = `start` on of e^(−ρu)(a + bu), a power law with a logarithmic factor, laid
// through three values a step apart, the last at u = 0.
double extrapolate_tail(const double* values, double start) {
  const double step = std::log(probe_ratio);
  const double before = values[0] / values[1];
  const double after = values[2] / values[1];
  const double decay = before * after < 1 ? (1 - std::sqrt(1 - before * after)) / before : after;
  const double rate = -std::log(decay) / step;
  if (std::isnan(rate) || rate < 1e-5) return infinity;
  const double slope = (values[2] - decay * values[1]) / step;
  return std::exp(-rate * start) * (values[2] + slope * (start + 1 / rate)) / rate;
}

void add_remainder(const Remainder& end, const LineIntegrand& integrand, Estimate& total) {
  Eigen::Vector4d x;
  Eigen::Vector4d log_weights;
  Eigen::Vector4d values;
  for (Index i = 0; i < 4; ++i) {
    const double distance = end.distance * std::pow(probe_ratio, end.outward ? i - 3 : 3 - i);
    x[i] = end.anchor + end.side * distance;
    log_weights[i] = std::log(distance);
  }
  integrand(x, log_weights, values);
  if (values[3] <= 1e-15 * total.value) return;
  const double rest = extrapolate_tail(&values[1], 0);
  const double doubt = std::abs(rest - extrapolate_tail(&values[0], std::log(probe_ratio)));
  // A tail that levels off fits no one power law, and one that is negligible may just be uneven.
  const bool diverges = std::isinf(rest) || (values[3] > 0.999 * values[2] && doubt > rest / 4);
  if (diverges && values[3] <= 1e-9 * total.value) {
    total.error += values[3];
  } else {
    total.value += diverges ? infinity : rest;
    total.error += std::min(rest, doubt);
  }
}

// Panels in the logarithm of the distance from the anchor, from `inner` to the remainder's start.
void add_stretch(const Remainder& end, double inner, std::vector<Panel>& panels) {
  const double start = std::log(inner);
  const double length = std::abs(std::log(end.distance) - start);
  const double direction = end.outward ? 1 : -1;
  for (std::size_t i = 0; i < stretch_cuts.size() && stretch_cuts[i] < length; ++i) {
    const double next =
        i + 1 < stretch_cuts.size() ? std::min(stretch_cuts[i + 1], length) : length;
    const auto [from, to] =
        std::minmax({start + direction * stretch_cuts[i], start + direction * next});
    panels.push_back({from, to, end.anchor, end.side});
  }
}

std::vector<Panel> first_panels(const Line& line, std::vector<Remainder>& ends) {
  const std::vector<double>& marks = line.marks;
  std::vector<Panel> panels;
  std::vector<bool> taken(marks.size());  // the gap below each mark
  for (const SingularEdge& edge : line.edges) {
    const Index first = std::ranges::lower_bound(marks, edge.at) - marks.begin();
    const auto step = static_cast<Index>(edge.side);
    const auto within = [&](Index mark) { return mark >= 0 && mark < std::ssize(marks); };
    Index last = first + step;
    while (within(last) && std::abs(marks[last] - edge.at) < edge.zone()) last += step;
    if (!within(first) || !within(last)) continue;
    const auto gaps = std::ranges::subrange(taken.begin() + std::min(first, last) + 1,
                                            taken.begin() + std::max(first, last) + 1);
    if (std::ranges::contains(gaps, true)) continue;
    std::fill(gaps.begin(), gaps.end(), true);
    ends.push_back({edge.at, edge.side, edge.nearest, false});
    add_stretch(ends.back(), std::abs(marks[last] - edge.at), panels);
  }
  for (std::size_t i = 1; i < marks.size(); ++i) {
    if (!taken[i] && marks[i] > marks[i - 1]) panels.push_back({marks[i - 1], marks[i]});
  }
  const double radius = marks.back() / 2 - marks.front() / 2;
  for (const double side : {-1, 1}) {
    if (!(side < 0 ? line.open_below : line.open_above) || radius > 1e295) continue;
    ends.push_back({marks.front() + radius, side, std::min(radius * 1e86, 1e305), true});
    add_stretch(ends.back(), radius, panels);
  }
  return panels;
}

// Halves the panels whose error exceeds `threshold`, and returns how many there were.
Index split_panels(std::vector<Panel>& panels, double threshold, const LineIntegrand& integrand) {
  std::vector<std::size_t> parents;
  std::vector<Panel> halves;
  for (std::size_t i = 0; i < panels.size(); ++i) {
    const Panel& panel = panels[i];
    const double middle = panel.from + (panel.to - panel.from) / 2;
    if (panel.is_noise || panel.error <= threshold || middle <= panel.from || middle >= panel.to)
      continue;
    parents.push_back(i);
    halves.push_back({panel.from, middle, panel.anchor, panel.side});
    halves.push_back({middle, panel.to, panel.anchor, panel.side});
  }
  if (parents.empty()) return 0;
  evaluate_panels(halves, integrand);
  for (std::size_t i = 0; i < parents.size(); ++i) {
    Panel& parent = panels[parents[i]];
    Panel& low = halves[2 * i];
    Panel& high = halves[2 * i + 1];
    // A small error that halving does not reduce is the rounding of the function itself.
    const double error = low.error + high.error;
    low.is_noise = high.is_noise = error > 0.7 * parent.error && error < 1e-6 * parent.value;
    parent = low;
    panels.push_back(high);
  }
  return std::ssize(parents);
}

}  // namespace

Line line_under(const std::vector<const Distribution*>& distributions) {
  Line line{merged_landmarks(distributions, 0)};
  if (line.marks.size() < 2) {
    reject("{} is narrower than the spacing of doubles", distributions.front()->describe());
  }
  for (const Distribution* whole : distributions) {
    for (const auto [weight, part] : parts_of(*whole)) {
      const Bounds box = part->bounds();
      line.open_below |= std::isinf(box.lower[0]);
      line.open_above |= std::isinf(box.upper[0]);
      for (const auto& [at, side] : {std::pair{box.lower[0], 1.0}, {box.upper[0], -1.0}}) {
        if (std::isinf(at) || std::isfinite(part->log_density(at))) continue;
        line.edges.push_back({at, side, at == 0 ? 0x1p-900 : std::ldexp(1, std::ilogb(at) - 43)});
      }
    }
  }
  return line;
}

void mark_crossings(Line& line, const std::function<double(double)>& signed_gap) {
  // The ends stay clear of the marks, where the function may jump.
  constexpr std::array<double, 5> shares = {1e-7, 0.25, 0.5, 0.75, 1 - 1e-7};
  const std::size_t count = line.marks.size();
  for (std::size_t i = 1; i < count; ++i) {
    double last_x = 0;
    double last_gap = 0;
    for (const double share : shares) {
      const double x = std::lerp(line.marks[i - 1], line.marks[i], share);
      const double gap = signed_gap(x);
      if (std::isfinite(gap + last_gap) && gap != 0 && last_gap != 0 &&
          (gap < 0) != (last_gap < 0) && x > last_x) {
        std::uintmax_t steps = 30;
        const double width = 1e-9 * (x - last_x);
        const auto is_narrow = [&](double low, double high) { return high - low <= width; };
        line.marks.push_back(boost::math::tools::toms748_solve(signed_gap, last_x, x, last_gap, gap,
                                                               is_narrow, steps)
                                 .first);
      }
      last_x = x;
      last_gap = gap;
    }
  }
  std::inplace_merge(line.marks.begin(), line.marks.begin() + count, line.marks.end());
}

Estimate integrate_line(const Line& line, const LineIntegrand& integrand,
                        const std::function<double(double)>& noise) {
  std::vector<Remainder> ends;
  std::vector<Panel> panels = first_panels(line, ends);
  evaluate_panels(panels, integrand);
  Estimate total{0, 0, "quadrature"};
  for (Index splits_left = 2000 + std::ssize(panels);;) {
    total.value = total.error = 0;
    double worst = 0;
    for (const Panel& panel : panels) {
      total.value += panel.value;
      total.error += panel.error;
      if (!panel.is_noise) worst = std::max(worst, panel.error);
    }
    const double allowed = std::max(line_tolerance * total.value, noise ? noise(total.value) : 0);
    if (!std::isfinite(total.value) || total.error <= allowed || splits_left <= 0) break;
    const Index splits =
        split_panels(panels, std::max(allowed / panels.size(), 1e-3 * worst), integrand);
    if (splits == 0) break;
    splits_left -= splits;
  }
  for (const Remainder& end : ends) add_remainder(end, integrand, total);
  if (std::isinf(total.value)) total.error = 0;
  return total;
}

}  // namespace divfit
