#include "divfit/formats/files.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>

#include "lib/core/checks.hpp"

namespace divfit {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

[[noreturn]] void reject_file(std::string_view action, const fs::path& path, int error) {
  reject("cannot {} {}: {}", action, path.string(), std::generic_category().message(error));
}

bool put_text(const File& file, std::string_view text) {
  return file && std::fwrite(text.data(), 1, text.size(), file.get()) == text.size() &&
         std::fflush(file.get()) == 0;
}

}  // namespace

std::string read_whole_file(const fs::path& path, std::size_t max_bytes) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) reject_file("read", path, errno);
  const auto check_size = [&](std::size_t size) {
    if (size > max_bytes) reject("{} is past the limit of {} bytes", path.string(), max_bytes);
  };
  const std::size_t expected = fs::is_regular_file(path) ? fs::file_size(path) : 0;
  check_size(expected);

  std::string text(expected, '\0');
  text.resize(std::fread(text.data(), 1, expected, file.get()));
  char block[1 << 16];
  while (const std::size_t count = std::fread(block, 1, sizeof block, file.get())) {
    check_size(text.size() + count);
    text.append(block, count);
  }
  if (std::ferror(file.get()) != 0) reject_file("read", path, errno);
  return text;
}

void write_whole_file(const fs::path& path, std::string_view text) {
  std::error_code error;
  const fs::file_status existing = fs::status(path, error);
  // Renaming would replace a pipe or a device, not write to it.
  if (fs::exists(existing) && !fs::is_regular_file(existing)) {
    if (!put_text(File(std::fopen(path.c_str(), "wbe")), text)) reject_file("write", path, errno);
    return;
  }
  if (fs::exists(existing) && access(path.c_str(), W_OK) != 0) reject_file("write", path, errno);

  const fs::path target = fs::exists(existing) ? fs::canonical(path) : path;
  const fs::path draft = target.parent_path() / fmt::format(".divfit-{:x}", std::random_device{}());
  const File file(std::fopen(draft.c_str(), "wbxe"));
  if (!file) reject_file("write", path, errno);
  if (fs::exists(existing)) fs::permissions(draft, existing.permissions(), error);
  if (put_text(file, text) && fsync(fileno(file.get())) == 0 &&
      std::rename(draft.c_str(), target.c_str()) == 0) {
    return;
  }
  const int cause = errno;
  fs::remove(draft, error);
  reject_file("write", path, cause);
}

}  // namespace divfit
