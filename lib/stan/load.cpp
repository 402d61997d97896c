// A compiled Stan program, called through version 2 of BridgeStan's C interface.
#include <dlfcn.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <cctype>
#include <mutex>
#include <set>

#include "divfit/core/limits.hpp"
#include "divfit/formats/files.hpp"
#include "divfit/targets/stan.hpp"
#include "lib/core/checks.hpp"
#include "lib/stan/system.hpp"

namespace divfit {
namespace {

// The functions that we call, each under its name without "bs_". A library is never unloaded,
// since threads that outlive a model hold its tapes.
class BridgeStan {
 public:
  explicit BridgeStan(const std::filesystem::path& file) : file_(file.string()) {
    handle_ = dlopen(std::filesystem::absolute(file).c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle_ == nullptr) reject("load_stan: cannot load {}: {}", file_, dlerror());
    bind(model_construct, "bs_model_construct");
    bind(model_destruct, "bs_model_destruct");
    bind(free_error_msg, "bs_free_error_msg");
    bind(model_info, "bs_model_info");
    bind(param_unc_num, "bs_param_unc_num");
    bind(param_num, "bs_param_num");
    bind(param_names, "bs_param_names");
    bind(param_constrain, "bs_param_constrain");
    bind(param_unconstrain, "bs_param_unconstrain");
    bind(log_density, "bs_log_density");
    bind(log_density_gradient, "bs_log_density_gradient");
    silence();
  }

  // Calls a function whose last argument takes a message, and throws that if it fails.
  template <class Error, class Function, class... Arguments>
  auto call(std::string_view context, Function function, Arguments... arguments) const {
    char* message = nullptr;
    const auto result = function(arguments..., &message);
    if (succeeded(result)) return result;
    const std::unique_ptr<char, void (*)(char*)> owned(message, free_error_msg);
    throw Error(fmt::format("{}{}", context, owned ? owned.get() : "Stan gave no reason"));
  }

  void* (*model_construct)(const char* data, unsigned int seed, char**);
  void (*model_destruct)(void*);
  void (*free_error_msg)(char*);
  const char* (*model_info)(const void*);
  int (*param_unc_num)(const void*);
  int (*param_num)(const void*, bool transformed, bool generated);
  const char* (*param_names)(const void*, bool transformed, bool generated);
  int (*param_constrain)(const void*, bool transformed, bool generated, const double* point,
                         double* values, void* random, char**);
  int (*param_unconstrain)(const void*, const double* values, double* point, char**);
  int (*log_density)(const void*, bool propto, bool jacobian, const double* point, double* value,
                     char**);
  int (*log_density_gradient)(const void*, bool propto, bool jacobian, const double* point,
                              double* value, double* gradient, char**);

 private:
  static bool succeeded(int status) { return status == 0; }
  static bool succeeded(const void* model) { return model != nullptr; }

  // Print statements would go to standard output at every evaluation. This is done once for each
  // library, since it frees the stream that a running model may be writing to.
  void silence() const {
    static std::mutex mutex;
    static std::set<void*> silenced;
    const std::lock_guard lock(mutex);
    void* set_printer = dlsym(handle_, "bs_set_print_callback");
    if (set_printer == nullptr || !silenced.insert(handle_).second) return;
    using SetPrinter = int (*)(void (*)(const char*, std::size_t), char**);
    reinterpret_cast<SetPrinter>(set_printer)([](const char*, std::size_t) {}, nullptr);
  }

  template <class Function>
  void bind(Function& function, const char* name) const {
    function = reinterpret_cast<Function>(dlsym(handle_, name));
    if (function != nullptr) return;
    reject("load_stan: {} does not export {}, so it is not a model of BridgeStan 2", file_, name);
  }

  std::string file_;
  void* handle_;
};

// "b.2.3" becomes "b[2,3]". Tuples and complex numbers keep their parts: "t[1]:2", "z[1].real".
std::string with_brackets(std::string_view dotted) {
  std::string name;
  bool open = false;
  for (std::size_t i = 0; i < dotted.size(); ++i) {
    const auto is_digit = [&](std::size_t at) {
      return at < dotted.size() && std::isdigit(static_cast<unsigned char>(dotted[at])) != 0;
    };
    if (dotted[i] == '.' && is_digit(i + 1)) {
      name += std::exchange(open, true) ? ',' : '[';
      continue;
    }
    if (!is_digit(i) && std::exchange(open, false)) name += ']';
    name += dotted[i];
  }
  return open ? name + ']' : name;
}

class StanModel : public Model {
 public:
  StanModel(const std::filesystem::path& library, const std::string& data, std::uint32_t seed)
      : stan_(library),
        model_(stan_.call<std::invalid_argument>("load_stan: the data do not suit the program: ",
                                                 stan_.model_construct, data.c_str(), seed),
               stan_.model_destruct),
        dimension_(stan_.param_unc_num(model_.get())),
        thread_safe_(
            std::string_view(stan_.model_info(model_.get())).contains("STAN_THREADS=true")) {
    if (dimension_ == 0) reject("load_stan: the program has no parameters");
  }

  Index dimension() const override { return dimension_; }
  bool thread_safe() const override { return thread_safe_; }
  bool automatic_gradient() const override { return true; }
  Index parameter_count() const override { return stan_.param_num(model_.get(), false, false); }

  double log_density(const VectorView& point, VectorOut gradient) const override {
    if (gradient.size() == 0) return value(point, true);
    double result = 0;
    stan_.call<std::domain_error>("", stan_.log_density_gradient, model_.get(), false, true,
                                  point.data(), &result, gradient.data());
    return result;
  }

  std::vector<std::string> names() const override {
    std::vector<std::string> names;
    boost::split(names, std::string(stan_.param_names(model_.get(), true, false)),
                 [](char letter) { return letter == ','; });
    std::ranges::transform(names, names.begin(), with_brackets);
    return names;
  }

  Vector constrain(const VectorView& point) const override {
    Vector values(stan_.param_num(model_.get(), true, false));
    stan_.call<std::domain_error>("", stan_.param_constrain, model_.get(), true, false,
                                  point.data(), values.data(), nullptr);
    return values;
  }

  Unconstrained unconstrain(const VectorView& values) const override {
    if (values.size() != stan_.param_num(model_.get(), true, false)) {
      require_size("unconstrain: values", values.size(), parameter_count());
    }
    Vector point(dimension_);
    stan_.call<std::invalid_argument>("unconstrain: ", stan_.param_unconstrain, model_.get(),
                                      values.data(), point.data());
    require_finite("unconstrain: the point for these values", point);
    return {point, log_jacobian(point)};
  }

  double log_jacobian(const VectorView& point) const override {
    return value(point, true) - value(point, false);
  }

 private:
  double value(const VectorView& point, bool jacobian) const {
    double result = 0;
    stan_.call<std::domain_error>("", stan_.log_density, model_.get(), false, jacobian,
                                  point.data(), &result);
    return result;
  }

  BridgeStan stan_;
  std::unique_ptr<void, void (*)(void*)> model_;
  Index dimension_;
  bool thread_safe_;
};

}  // namespace

Posterior load_stan(const std::filesystem::path& model, const StanOptions& options) {
  if (!options.data.empty() && !options.data_json.empty()) {
    reject("load_stan: give data or data_json, but not both");
  }
  // Read first, so that a mistyped name does not wait for the compiler.
  std::string data =
      options.data.empty() ? options.data_json : read_whole_file(options.data, limits::entries);
  // Stan's parser refuses the byte-order mark that Windows editors write.
  if (data.starts_with("\xEF\xBB\xBF")) data.erase(0, 3);
  return std::make_shared<StanModel>(
      model.extension() == ".stan" ? compile_stan(model, options) : model, data, options.seed);
}

}  // namespace divfit
