// The scratch folders and child processes that compiling a Stan program needs.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace divfit::stan {

// The path in an environment variable; empty if that is not set.
std::filesystem::path environment_path(const char* name);

// A new private folder within `parent`, removed with its contents unless it has been renamed.
class ScratchFolder {
 public:
  explicit ScratchFolder(const std::filesystem::path& parent);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

struct Outcome {
  bool succeeded;
  std::string output;  // standard output and error together
};

// Runs a program, with no shell, and waits for it. It finds `folder` in $DIVFIT_FOLDER.
Outcome run(std::vector<std::string> command, const ScratchFolder& folder);

}  // namespace divfit::stan
