#include <algorithm>
#include <cmath>

#include "divfit/distributions/gaussian.hpp"
#include "divfit/distributions/mixture.hpp"
#include "divfit/families/categorical_family.hpp"
#include "solvers/families/members.hpp"
#include "solvers/objectives/sketch.hpp"
#include "solvers/starts/clusters.hpp"
#include "solvers/starts/starts.hpp"

namespace divfit {
namespace {

constexpr std::size_t most_modes = 16;

// Rows [begin, end) of ascending points.
struct Run {
  Index begin;
  Index end;
  double mass;
};

Samples rows_of(const Atoms& atoms, const Run& run) {
  return {atoms.points.middleRows(run.begin, run.end - run.begin),
          atoms.masses.segment(run.begin, run.end - run.begin)};
}

// The stretches between the valleys of a density, and between gaps in a table.
std::vector<Run> basins(const Distribution& target, const Atoms& atoms) {
  const Vector heights = target.log_densities(atoms.points);
  const bool is_discrete = target.kind() == Kind::discrete;
  std::vector<Run> runs = {{0, 1, atoms.masses[0]}};
  bool has_fallen = false;
  for (Index i = 1; i < heights.size(); ++i) {
    const double rise = heights[i] - heights[i - 1];
    const bool is_gap = is_discrete && atoms.points(i, 0) > atoms.points(i - 1, 0) + 1;
    if ((has_fallen && rise > 1e-9) || is_gap) {
      runs.push_back({i, i, 0});
      has_fallen = false;
    }
    has_fallen |= rise < -1e-9 && runs.back().end > runs.back().begin;
    runs.back().end = i + 1;
    runs.back().mass += atoms.masses[i];
  }
  return runs;
}

// The rows that hold the mass between two probabilities.
Run window(const Atoms& atoms, double from, double to) {
  Run run{0, 0, 0};
  double below = 0;
  for (Index i = 0; i < atoms.masses.size() && below < to; ++i) {
    below += atoms.masses[i];
    if (below <= from) run.begin = i + 1;
    run.end = i + 1;
  }
  return run;
}

std::vector<Samples> pieces_of_line(const Problem& problem) {
  const Distribution& target = problem.target;
  const Atoms atoms =
      target.kind() == Kind::discrete ? target.atoms() : sketch(target, 400, problem.seed).atoms();
  std::vector<Run> runs;
  if (target.kind() != Kind::sampled) {
    runs = basins(target, atoms);
    std::erase_if(runs, [](const Run& run) { return run.mass < 1e-9; });
    if (runs.size() <= 1) return {};
    // With a few modes, every group of neighbours; with many, the heaviest.
    const std::size_t modes = runs.size();
    for (std::size_t first = 0; modes <= 5 && first < modes; ++first) {
      for (std::size_t last = first + 1; last < modes - (first == 0); ++last) {
        runs.push_back({runs[first].begin, runs[last].end, 0});
      }
    }
    std::ranges::stable_sort(runs, std::greater{}, &Run::mass);
    runs.resize(std::min(runs.size(), most_modes));
  }
  if (runs.empty() || runs.size() > 5) {
    for (const double from : {0.0, 0.25, 0.5}) runs.push_back(window(atoms, from, from + 0.5));
    for (const double from : {0.0, 0.25, 0.5, 0.75})
      runs.push_back(window(atoms, from, from + 0.25));
  }
  std::vector<Samples> pieces;
  pieces.reserve(runs.size());
  for (const Run& run : runs) pieces.push_back(rows_of(atoms, run));
  return pieces;
}

std::vector<Samples> pieces_of_space(const Problem& problem) {
  if (dynamic_cast<const Gaussian*>(&problem.target)) return {};
  const Samples points = sketch(problem.target, 1024, problem.seed);
  const Matrix metric = standardised(points);
  Random random(problem.seed);
  std::vector<Samples> pieces;
  for (const Index k : {2, 4}) {
    const Matrix split = cluster_weights(metric, points.weights(), k, random);
    for (const auto& weights : split.colwise()) {
      if (weights.sum() > 0) pieces.emplace_back(points.points(), weights);
    }
  }
  return pieces;
}

}  // namespace

std::vector<AnyDistribution> single_starts(const Problem& problem) {
  const Family& family = problem.family;
  std::vector<AnyDistribution> starts = {family.start(problem.target)};
  // A free table already matches the target, and keeps to the values that it starts with.
  if (dynamic_cast<const CategoricalFamily*>(&family)) return starts;
  if (!family.knots(starts.front()).empty()) {
    if (auto covering = family.closed_form(problem.target)) starts.push_back(*covering);
  }

  // A member on the family's boundary, such as poisson(0), is only approached from inside.
  if (problem.target.kind() == Kind::discrete && problem.target.variances()[0] < 1e-12) {
    starts.insert(starts.begin(),
                  family.start(Samples::of({std::round(problem.target.quantile(0.5))})));
  }

  std::vector<WeightedPart> parts = parts_of(problem.target);
  std::ranges::stable_sort(parts, std::greater{}, &WeightedPart::weight);
  for (std::size_t k = 0; parts.size() > 1 && k < std::min(parts.size(), most_modes); ++k) {
    starts.push_back(family.start(*parts[k].distribution));
  }
  for (const Samples& piece :
       problem.target.dimension() == 1 ? pieces_of_line(problem) : pieces_of_space(problem)) {
    starts.push_back(family.start(piece));
  }
  return starts;
}

std::vector<AnyDistribution> last_resort_starts(const Problem& problem) {
  const auto* mixture = dynamic_cast<const MixtureFamily*>(&problem.family);
  std::vector<AnyDistribution> likes;
  if (problem.family.kind() == Kind::continuous) {
    const auto [centre, sds] = spread_of(problem.target);
    for (const double factor : {3.0, 30.0, 0.1})
      likes.emplace_back(Gaussian::diagonal(centre, factor * sds));
  } else if (problem.target.kind() == Kind::discrete) {
    for (const double probability : {0.0, 0.5, 1 - 1e-9}) {
      likes.emplace_back(Samples::of({problem.target.quantile(probability)}));
    }
  }
  std::vector<AnyDistribution> starts;
  for (const AnyDistribution& like : likes) {
    const Index k = mixture ? *mixture->options().k : 1;
    starts.push_back(mixture ? mixture->assemble(Vector::Ones(k), std::vector(k, like))
                             : problem.family.start(like));
  }
  return starts;
}

}  // namespace divfit
