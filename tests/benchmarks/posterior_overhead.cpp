// The share of a whole fit, on one thread, that is spent inside a density costing 10 µs or more.
// Usage: DIVFIT_POSTERIORS=DATA benchmark_posterior_overhead
#include <fmt/format.h>

#include <chrono>

#include "divfit/families/gaussian_family.hpp"
#include "divfit/posterior/fit.hpp"
#include "tests/models/real_posteriors.hpp"

namespace {

using namespace divfit;
using Clock = std::chrono::steady_clock;

// Waits after each evaluation until it has taken 10 µs, and adds up the time.
class SlowedModel final : public Model {
 public:
  explicit SlowedModel(Posterior posterior) : posterior_(std::move(posterior)) {}

  Clock::duration spent() const { return spent_; }

  Index dimension() const override { return posterior_.dimension(); }
  bool thread_safe() const override { return false; }
  bool automatic_gradient() const override { return true; }
  std::vector<std::string> names() const override { return posterior_.names(); }
  Vector constrain(const VectorView& point) const override {
    return posterior_.model().constrain(point);
  }

  double log_density(const VectorView& point, VectorOut gradient) const override {
    const auto began = Clock::now();
    const double value = posterior_.model().log_density(point, gradient);
    while (Clock::now() - began < std::chrono::microseconds(10)) {
    }
    spent_ += Clock::now() - began;
    return value;
  }

 private:
  Posterior posterior_;
  mutable Clock::duration spent_{};
};

}  // namespace

int main(int /*argc*/, char** argv) {
  if (!test::have_real_posteriors()) {
    fmt::print(stderr, "usage: DIVFIT_POSTERIORS=DATA {}\n", argv[0]);
    return 2;
  }
  fmt::print("posterior     dimension  in the density\n");
  for (const std::string& name : test::real_posterior_names) {
    const auto model = std::make_shared<SlowedModel>(test::real_posterior(name).posterior);
    const auto began = Clock::now();
    fit(Posterior(model), GaussianFamily{}, ReverseKl{}, {.threads = 1});
    const double share = 100.0 * model->spent() / (Clock::now() - began);
    fmt::print("{:<14}{:>9}{:>15.0f}%\n", name, model->dimension(), share);
  }
}
