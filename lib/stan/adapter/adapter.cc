// The part of BridgeStan's C interface that divfit calls, around one translated Stan program. This
// text is embedded in the library, and compiled on the user's machine against their CmdStan.

// Leaves out Stan's observer of TBB's threads, which would free a thread's tape whenever it leaves
// the arena. Each thread keeps a tape of its own instead.
#define STAN_MATH_REV_CORE_INIT_CHAINABLESTACK_HPP

#include <tbb/task_arena.h>

#include <cstring>
#include <fstream>
#include <sstream>
#include <stan/io/json/json_data.hpp>

#include "program.hpp"

#define EXPORTED extern "C" __attribute__((visibility("default")))

struct bs_model {
  bs_model(stan::io::var_context&& data, unsigned int seed) : program(data, seed, nullptr) {
    for (const bool transformed : {false, true}) {
      std::vector<std::string> list;
      program.constrained_param_names(list, transformed, false);
      counts[transformed] = static_cast<int>(list.size());
      for (const std::string& name : list) {
        names[transformed] += (names[transformed].empty() ? "" : ",") + name;
      }
    }
  }

  stan_model program;
  // Without and with the transformed parameters.
  int counts[2];
  std::string names[2];
};

namespace {

using Values = Eigen::Map<const Eigen::VectorXd>;

// Runs `work` with a tape, and turns an exception into a message for the caller to free.
template <class Work>
int guarded(char** message, const Work& work) {
  try {
    thread_local const stan::math::ChainableStack tape;
#ifdef DIVFIT_SPAWNS_TASKS
    // Points are already spread over threads, and a task on another thread would find no tape.
    thread_local tbb::task_arena alone(1);
    alone.execute(work);
#else
    work();
#endif
    return 0;
  } catch (const std::exception& error) {
    if (message != nullptr) *message = strdup(error.what());
  } catch (...) {
    if (message != nullptr) *message = strdup("an unknown exception");
  }
  return -1;
}

template <class Scalar>
Scalar log_density(const bs_model* model, bool propto, bool jacobian,
                   Eigen::Matrix<Scalar, -1, 1>& point) {
  if (propto) throw std::invalid_argument("this adapter keeps every constant");
  return jacobian ? model->program.log_prob_jacobian(point, nullptr)
                  : model->program.log_prob<false, false>(point, nullptr);
}

}  // namespace

// `data` is JSON text.
EXPORTED bs_model* bs_model_construct(const char* data, unsigned int seed, char** message) {
  bs_model* model = nullptr;
  guarded(message, [&] {
    std::istringstream text(data != nullptr && *data != '\0' ? data : "{}");
    model = new bs_model(stan::json::json_data(text), seed);
  });
  return model;
}

EXPORTED void bs_model_destruct(bs_model* model) { delete model; }

EXPORTED void bs_free_error_msg(char* message) { std::free(message); }

EXPORTED const char* bs_model_info(const bs_model*) {
  return "divfit adapter\nSTAN_THREADS=true\n";
}

EXPORTED int bs_param_unc_num(const bs_model* model) { return model->program.num_params_r(); }

EXPORTED int bs_param_num(const bs_model* model, bool transformed, bool) {
  return model->counts[transformed];
}

EXPORTED const char* bs_param_names(const bs_model* model, bool transformed, bool) {
  return model->names[transformed].c_str();
}

EXPORTED int bs_param_constrain(const bs_model* model, bool transformed, bool generated,
                                const double* point, double* values, void*, char** message) {
  return guarded(message, [&] {
    if (generated) throw std::invalid_argument("this adapter has no generated quantities");
    thread_local stan::rng_t unused;
    Eigen::VectorXd in = Values(point, bs_param_unc_num(model));
    Eigen::VectorXd out;
    model->program.write_array(unused, in, out, transformed, false, nullptr);
    std::copy_n(out.data(), out.size(), values);
  });
}

EXPORTED int bs_param_unconstrain(const bs_model* model, const double* values, double* point,
                                  char** message) {
  return guarded(message, [&] {
    Eigen::VectorXd out;
    model->program.unconstrain_array(Eigen::VectorXd(Values(values, model->counts[0])), out,
                                     nullptr);
    std::copy_n(out.data(), out.size(), point);
  });
}

EXPORTED int bs_log_density(const bs_model* model, bool propto, bool jacobian, const double* point,
                            double* value, char** message) {
  return guarded(message, [&] {
    Eigen::VectorXd in = Values(point, bs_param_unc_num(model));
    // Solvers within a program differentiate even here, and leave their work on the tape.
    const stan::math::nested_rev_autodiff recording;
    *value = log_density(model, propto, jacobian, in);
  });
}

EXPORTED int bs_log_density_gradient(const bs_model* model, bool propto, bool jacobian,
                                     const double* point, double* value, double* gradient,
                                     char** message) {
  return guarded(message, [&] {
    const stan::math::nested_rev_autodiff recording;
    Eigen::Matrix<stan::math::var, -1, 1> in = Values(point, bs_param_unc_num(model));
    const stan::math::var result = log_density(model, propto, jacobian, in);
    stan::math::grad(result.vi_);
    *value = result.val();
    for (Eigen::Index i = 0; i < in.size(); ++i) gradient[i] = in[i].adj();
  });
}
