// The bytes of a table. A regular file is mapped, which spares a copy.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace divfit::cli {

class InputBytes {
 public:
  InputBytes(const std::filesystem::path& path, std::size_t most_bytes);
  ~InputBytes();
  InputBytes(const InputBytes&) = delete;
  InputBytes& operator=(const InputBytes&) = delete;

  std::string_view view() const { return mapped_.empty() ? streamed_ : mapped_; }

 private:
  std::string_view mapped_;
  std::string streamed_;
};

}  // namespace divfit::cli
