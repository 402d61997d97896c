#include "cli/input/input_bytes.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "divfit/formats/files.hpp"

namespace divfit::cli {

InputBytes::InputBytes(const std::filesystem::path& path, std::size_t most_bytes) {
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(path, error);
  if (!error && size <= most_bytes) {
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    const void* const start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (start != MAP_FAILED) mapped_ = {static_cast<const char*>(start), size};
  }
  // This reads a pipe, and says what is wrong with anything else.
  if (mapped_.empty()) streamed_ = read_whole_file(path, most_bytes);
}

InputBytes::~InputBytes() {
  if (!mapped_.empty()) munmap(const_cast<char*>(mapped_.data()), mapped_.size());
}

}  // namespace divfit::cli
