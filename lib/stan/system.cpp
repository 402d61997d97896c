#include "lib/stan/system.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "divfit/core/limits.hpp"
#include "divfit/formats/files.hpp"

namespace divfit::stan {
namespace {

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& string : strings) pointers.push_back(string.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> child_environment(const std::filesystem::path& folder) {
  std::vector<std::string> variables{"DIVFIT_FOLDER=" + folder.string()};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    // An outer make's options, such as -n or its job server, are not meant for ours.
    const std::string_view variable = *entry;
    if (variable.starts_with("MAKEFLAGS=") || variable.starts_with("DIVFIT_FOLDER=")) continue;
    variables.emplace_back(variable);
  }
  return variables;
}

}  // namespace

std::filesystem::path environment_path(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

ScratchFolder::ScratchFolder(const std::filesystem::path& parent) {
  std::filesystem::create_directories(parent);
  std::string name = parent / "building-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot write in " + parent.string());
  }
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Outcome run(std::vector<std::string> command, const ScratchFolder& folder) {
  const std::filesystem::path log = folder.path() / "output.txt";
  std::vector<std::string> environment = child_environment(folder.path());
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, command[0].c_str(), &actions, nullptr, null_terminated(command).data(),
                   null_terminated(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot run " + command[0]);
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return {WIFEXITED(status) && WEXITSTATUS(status) == 0, read_whole_file(log, limits::entries)};
}

}  // namespace divfit::stan
