// Compiles a Stan program with the user's CmdStan. Each is built in a scratch folder and renamed
// into the cache under a hash of all that went into it, so concurrent runs cannot clash.
#include <boost/algorithm/string/replace.hpp>
#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/nil_generator.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <cstring>

#include "divfit/formats/files.hpp"
#include "divfit/targets/stan.hpp"
#include "lib/core/checks.hpp"
#include "lib/stan/system.hpp"
#include "stan_adapter.hpp"

namespace divfit {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_program_bytes = 16 << 20;

bool holds_cmdstan(const fs::path& folder) {
  std::error_code ignored;
  return fs::exists(folder / "makefile", ignored) && fs::exists(folder / "bin/stanc", ignored);
}

fs::path newest_cmdstan(const fs::path& parent) {
  fs::path newest;
  std::error_code ignored;
  for (const fs::path& folder : fs::directory_iterator(parent, ignored)) {
    if (holds_cmdstan(folder) && strverscmp(folder.c_str(), newest.c_str()) > 0) newest = folder;
  }
  return newest;
}

fs::path find_cmdstan(const StanOptions& options) {
  const fs::path named =
      options.cmdstan.empty() ? stan::environment_path("CMDSTAN") : options.cmdstan;
  if (!named.empty()) {
    if (holds_cmdstan(named)) return fs::canonical(named);
    throw std::runtime_error(
        fmt::format("compile_stan: {} is not a built CmdStan: it needs makefile and bin/stanc",
                    named.string()));
  }
  const fs::path conda = stan::environment_path("CONDA_PREFIX");
  if (!conda.empty() && holds_cmdstan(conda / "bin/cmdstan")) {
    return fs::canonical(conda / "bin/cmdstan");
  }
  const fs::path home = stan::environment_path("HOME");
  if (const fs::path newest = home.empty() ? "" : newest_cmdstan(home / ".cmdstan");
      !newest.empty()) {
    return fs::canonical(newest);
  }
  throw std::runtime_error(
      "compile_stan: a .stan file needs CmdStan, and none is in $CMDSTAN, "
      "$CONDA_PREFIX/bin/cmdstan or ~/.cmdstan. Install it (conda install -c conda-forge cmdstan), "
      "or give a library that BridgeStan has compiled");
}

fs::path find_cache(const StanOptions& options) {
  if (!options.cache.empty()) return fs::absolute(options.cache);
  const fs::path shared = stan::environment_path("XDG_CACHE_HOME");
  if (shared.is_absolute()) return shared / "divfit/stan";
  const fs::path home = stan::environment_path("HOME");
  if (home.empty())
    throw std::runtime_error("compile_stan: set HOME or XDG_CACHE_HOME for a cache");
  return fs::absolute(home) / ".cache/divfit/stan";
}

// The program with its includes written out, so that a change in one of them changes the hash.
std::string whole_program(const fs::path& program, const fs::path& cmdstan, const fs::path& cache) {
  std::string text = read_whole_file(program, most_program_bytes);
  if (!text.contains("#include")) return text;
  const stan::ScratchFolder folder(cache);
  const fs::path source = fs::absolute(program);
  const fs::path whole = folder.path() / "whole.stan";
  // stanc splits this option at commas, which a link's name can avoid.
  fs::create_directory_symlink(source.parent_path(), folder.path() / "includes");
  const auto [succeeded, output] = stan::run(
      {cmdstan / "bin/stanc", "--auto-format", "--canonicalize=includes",
       "--include-paths=" + (folder.path() / "includes").string(), "--o=" + whole.string(), source},
      folder);
  if (!succeeded) {
    reject("compile_stan: {} does not compile:\n{}", program.string(),
           boost::replace_all_copy(output, (folder.path() / "includes").string(),
                                   source.parent_path().string()));
  }
  return read_whole_file(whole, most_program_bytes);
}

std::string cache_key(const std::string& text, const fs::path& cmdstan) {
  std::string inputs = fmt::format("{}\n{}\n{}\n{}\n{}", text.size(), text, stan::adapter_source,
                                   stan::adapter_makefile, cmdstan.string());
  // These hold CmdStan's version and the user's flags.
  for (const fs::path& file : {cmdstan / "makefile", cmdstan / "make/local"}) {
    if (fs::exists(file)) inputs += read_whole_file(file, most_program_bytes);
  }
  return to_string(boost::uuids::name_generator_sha1(boost::uuids::nil_uuid())(inputs));
}

void translate(const fs::path& program, const std::string& text, const fs::path& cmdstan,
               const stan::ScratchFolder& folder) {
  const fs::path copy = folder.path() / "program.stan";
  write_whole_file(copy, text);
  const auto [succeeded, output] =
      stan::run({cmdstan / "bin/stanc", "--name=program", "--filename-in-msg=program.stan",
                 "--o=" + (folder.path() / "program.hpp").string(), copy},
                folder);
  if (succeeded) return;
  const std::string message = boost::replace_all_copy(output, copy.string(), "program.stan");
  reject("compile_stan: {} does not compile:\n{}", program.string(),
         boost::replace_all_copy(message, "program.stan", program.string()));
}

void build(const std::string& text, const fs::path& cmdstan, const stan::ScratchFolder& folder) {
  const bool spawns_tasks = text.contains("reduce_sum") || text.contains("map_rect");
  write_whole_file(folder.path() / "adapter.cc",
                   fmt::format("{}{}", spawns_tasks ? "#define DIVFIT_SPAWNS_TASKS\n" : "",
                               stan::adapter_source));
  write_whole_file(folder.path() / "adapter.mk", stan::adapter_makefile);
  const auto [succeeded, output] = stan::run(
      {"make", "--silent", "-C", cmdstan, "-f", "makefile", "-f", folder.path() / "adapter.mk",
       "STAN_THREADS=true", "PRECOMPILED_HEADERS=false", "divfit-adapter"},
      folder);
  if (succeeded) return;
  throw std::runtime_error(fmt::format("compile_stan: the CmdStan in {} failed to build:\n{}",
                                       cmdstan.string(), output.substr(0, 8000)));
}

}  // namespace

fs::path compile_stan(const fs::path& program, const StanOptions& options) {
  if (!fs::is_regular_file(program)) reject("compile_stan: {} is not a file", program.string());
  const fs::path cmdstan = find_cmdstan(options);
  const fs::path cache = find_cache(options);
  const std::string text = whole_program(program, cmdstan, cache);
  const fs::path entry = cache / cache_key(text, cmdstan);
  fs::path library = entry / "program.so";
  if (fs::exists(library)) return library;

  const stan::ScratchFolder folder(cache);
  translate(program, text, cmdstan, folder);
  if (options.on_compile) options.on_compile();
  build(text, cmdstan, folder);
  // Each rename is atomic and the library goes last, so nobody sees half an entry.
  fs::create_directories(entry);
  for (const char* name : {"program.stan", "program.o", "program.so"}) {
    fs::rename(folder.path() / name, entry / name);
  }
  return library;
}

}  // namespace divfit
