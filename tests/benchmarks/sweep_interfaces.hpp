// The two ways in which users ask for the same work: through the library, and through the command.
// Each method prepares its input, and returns the work to time.
#pragma once

#include <fmt/os.h>
#include <fmt/ranges.h>
#include <sys/wait.h>

#include <filesystem>

#include "divfit/divfit.hpp"
#include "tests/models/regression.hpp"

namespace divfit::sweep {

using Work = std::function<void()>;

struct Input {
  AnyDistribution distribution;
  // Whether it is samples, which are to be given a density.
  bool smooth = false;
};

struct Library {
  static constexpr const char* name = "library";

  Work fit(const Input& target, const Family& family, const Divergence& divergence) const {
    return [target, &family, &divergence] {
      const AnyDistribution& given = target.distribution;
      divfit::fit(target.smooth ? KernelDensity(given.as<Samples>()) : given, family, divergence);
    };
  }

  Work fit(const test::Regression& target, const Family& family,
           const Divergence& divergence) const {
    return [posterior = target.posterior(), &family, &divergence] {
      divfit::fit(posterior, family, divergence);
    };
  }

  Work measure(const AnyDistribution& p, const AnyDistribution& q,
               const Divergence& divergence) const {
    return [p, q, &divergence] { divfit::measure(p, q, divergence); };
  }
};

class Command {
 public:
  static constexpr const char* name = "command";

  // The inputs are written in a folder beside the command.
  explicit Command(const std::filesystem::path& programs)
      : command_(programs / "divfit"), folder_(programs / "sweep-inputs") {
    std::filesystem::create_directories(folder_);
  }

  void remove_inputs() const { std::filesystem::remove_all(folder_); }

  Work fit(const Input& target, const Family& family, const Divergence& divergence) const {
    return running({"fit", argument("p", target.distribution), "--family", family.name(),
                    "--divergence", divergence.name(), fmt::format("--smooth={}", target.smooth)});
  }

  Work fit(const test::Regression& target, const Family& family,
           const Divergence& divergence) const {
    write_whole_file(folder_ / "data.json", target.stan_data());
    return running({"fit", "stan:" + test::Regression::stan_program().string(), "--data",
                    folder_ / "data.json", "--family", family.name(), "--divergence",
                    divergence.name()});
  }

  Work measure(const AnyDistribution& p, const AnyDistribution& q,
               const Divergence& divergence) const {
    return running(
        {"measure", argument("p", p), argument("q", q), "--divergence", divergence.name()});
  }

 private:
  // Writes the file that a user would have, and returns how the command is given it.
  std::string argument(const std::string& stem, const AnyDistribution& distribution) const {
    const auto* samples = distribution.get_if<Samples>();
    const auto* table = distribution.get_if<Table>();
    const std::string path = folder_ / (stem + (samples || table ? ".csv" : ".json"));
    if (!samples && !table) {
      save_fit(path, {distribution});
      return path;
    }
    Matrix rows = samples ? samples->points() : Matrix(table->size(), 2);
    if (table) rows << table->values(), table->probabilities();
    auto out = fmt::output_file(path);
    for (const auto& row : rows.rowwise()) out.print("{}\n", fmt::join(row, ","));
    return (table ? "counts:" : "samples:") + path;
  }

  Work running(const std::vector<std::string>& arguments) const {
    return [line = fmt::format("exec '{}' '{}' >/dev/null 2>&1", command_.string(),
                               fmt::join(arguments, "' '"))] {
      const int status = std::system(line.c_str());
      if (!WIFEXITED(status)) std::abort();
      if (WEXITSTATUS(status) == 2) throw std::invalid_argument(line);
    };
  }

  std::filesystem::path command_;
  std::filesystem::path folder_;
};

}  // namespace divfit::sweep
