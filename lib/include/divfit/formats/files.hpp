// Whole files. Each function throws std::invalid_argument with the path and the system's reason.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace divfit {

// A file longer than `max_bytes` is refused unread, and a pipe as soon as it runs over.
std::string read_whole_file(const std::filesystem::path& path, std::size_t max_bytes);

// Writes beside `path` and then renames, so that a failure leaves any existing file as it was.
void write_whole_file(const std::filesystem::path& path, std::string_view text);

}  // namespace divfit
