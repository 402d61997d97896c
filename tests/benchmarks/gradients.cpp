// The time of one gradient of a real posterior: written in C++, and as a Stan program.
#include "divfit/targets/stan.hpp"
#include "tests/benchmarks/driver.hpp"
#include "tests/models/real_posteriors.hpp"

namespace {

using namespace divfit;

// Reports the time of one call, and the length of the gradient.
void time_gradient(const Posterior& posterior) {
  constexpr int calls = 20;
  const Vector point = Vector::Constant(posterior.dimension(), 0.1);
  Vector gradient(point.size());
  const double seconds = driver::best_seconds([&] {
    for (int call = 0; call < calls; ++call) posterior.model().log_density(point, gradient);
  });
  driver::report("seconds", seconds / calls);
  driver::report("value", gradient.norm());
}

}  // namespace

int main(int argc, char** argv) {
  driver::Jobs jobs;
  for (const std::string& name : test::real_posterior_names) {
    jobs[name] = [name](const driver::Job&) {
      time_gradient(test::real_posterior(name).posterior);
    };
    jobs[name + "-jets"] = [name](const driver::Job&) {
      time_gradient(test::real_posterior(name, Differentiation::forward).posterior);
    };
    jobs[name + "-stan"] = [name](const driver::Job&) {
      const auto model = test::real_posterior(name);
      time_gradient(load_stan(model.stan_program, {.data = model.data}));
    };
  }
  return driver::run(argc, argv, jobs);
}
