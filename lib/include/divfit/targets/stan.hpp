// Stan programs as posteriors: any library that exports BridgeStan's C interface, or a .stan file,
// which an installed CmdStan compiles once.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include "divfit/targets/posterior.hpp"

namespace divfit {

struct StanOptions {
  // The data in Stan's JSON format, as a file or as text. Give at most one.
  std::filesystem::path data;
  std::string data_json;
  // For random numbers in the transformed data block.
  std::uint32_t seed = 0;
  // If empty: $CMDSTAN, then $CONDA_PREFIX/bin/cmdstan, then the newest in ~/.cmdstan.
  std::filesystem::path cmdstan;
  // Where compiled programs are kept. If empty: divfit/stan in $XDG_CACHE_HOME, or in ~/.cache.
  std::filesystem::path cache;
  // Called before a program that is not in the cache is compiled, which takes tens of seconds.
  std::function<void()> on_compile;
};

// `model` is a .stan file or a compiled library. Transformed parameters are among the names.
// A bad program or bad data throws std::invalid_argument with Stan's message, and a missing or
// broken CmdStan std::runtime_error. Loading a library runs its code, so load only what you trust.
Posterior load_stan(const std::filesystem::path& model, const StanOptions& options = {});

// The library for a .stan file, from the cache if it is there.
std::filesystem::path compile_stan(const std::filesystem::path& program,
                                   const StanOptions& options = {});

}  // namespace divfit
