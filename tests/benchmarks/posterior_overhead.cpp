// The share of a whole fit, on one thread, that is spent inside a density costing 10 µs or more.
#include <chrono>

#include "divfit/families/gaussian_family.hpp"
#include "divfit/posterior/fit.hpp"
#include "tests/benchmarks/driver.hpp"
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

// The best of three fits.
void time_fit(const Posterior& posterior) {
  std::pair<Clock::duration, Clock::duration> best{Clock::duration::max(), {}};
  for (int run = 0; run < 3; ++run) {
    const auto model = std::make_shared<SlowedModel>(posterior);
    const auto began = Clock::now();
    fit(Posterior(model), GaussianFamily{}, ReverseKl{}, {.threads = 1});
    best = std::min(best, {Clock::now() - began, model->spent()});
  }
  driver::report("seconds", std::chrono::duration<double>(best.first).count());
  driver::report("inside", std::chrono::duration<double>(best.second).count());
  driver::report("value", posterior.dimension());
}

}  // namespace

int main(int argc, char** argv) {
  driver::Jobs jobs;
  for (const std::string& name : test::real_posterior_names) {
    jobs[name] = [name](const driver::Job&) { time_fit(test::real_posterior(name).posterior); };
  }
  return driver::run(argc, argv, jobs);
}
