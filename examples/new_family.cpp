// Adds the logistic distribution as a family. It then works with every target and divergence, and
// in mixtures.
#include <cmath>
#include <divfit/divfit.hpp>
#include <iostream>
#include <numbers>

using namespace divfit;

// Written once, for double and for the Jets that differentiate it.
auto logistic_log_density(double x, const auto& location, const auto& scale) {
  using std::abs, std::exp, std::log, std::log1p;
  const auto distance = abs((x - location) / scale);
  return -distance - 2.0 * log1p(exp(-distance)) - log(scale);
}

constexpr double sd_per_scale = std::numbers::pi / std::numbers::sqrt3;

struct Logistic final : Univariate {
  Logistic(double centre, double width) : location(centre), scale(width) {}

  std::string name() const override { return "logistic"; }
  std::string describe() const override {
    return "logistic(" + std::to_string(location) + ", " + std::to_string(scale) + ")";
  }
  Kind kind() const override { return Kind::continuous; }
  Interval support() const override { return {}; }
  double expectation() const override { return location; }
  double variance() const override { return std::pow(sd_per_scale * scale, 2); }
  double log_density_within(double x) const override {
    return logistic_log_density(x, location, scale);
  }
  double cdf_within(double x) const override { return 1 / (1 + std::exp((location - x) / scale)); }

  double location;
  double scale;
};

struct LogisticFamily final : ParametricFamily {
  LogisticFamily()
      : ParametricFamily("logistic", Kind::continuous,
                         {{"location", Domain::real}, {"scale", Domain::positive}}) {}

  AnyDistribution member(const Vector& values) const override {
    return Logistic{values[0], values[1]};
  }
  Vector values_of(const Distribution& distribution) const override {
    const auto& logistic = dynamic_cast<const Logistic&>(distribution);
    return Vector{{logistic.location, logistic.scale}};
  }
  Vector guess(const Distribution& like) const override {
    return Vector{{like.mean()[0], std::sqrt(like.variances()[0]) / sd_per_scale}};
  }
  Matrix scores(const Vector& values, const VectorView& x) const override {
    return jet_scores<2>(
        values, x, [](double at, const auto& p) { return logistic_log_density(at, p[0], p[1]); });
  }
};

int main() {
  const std::vector<std::string> faults = check_family(LogisticFamily{}, Logistic{1, 2});
  for (const std::string& fault : faults) std::cerr << fault << '\n';

  std::cout << compare(StudentT{7}, {LogisticFamily{}, GaussianFamily{}, UniformFamily{}},
                       Hellinger{});
  const Samples data{Mixture{{0.3, 0.7}, {Logistic{-5, 1}, Logistic{4, 2}}}.draws(5000)};
  std::cout << fit(data, MixtureFamily{LogisticFamily{}, {.k = 2}}, Wasserstein{2});
  return faults.empty() ? 0 : 1;
}
