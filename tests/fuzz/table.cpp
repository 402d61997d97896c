// Any bytes are a table of finite numbers, or are refused with std::invalid_argument. The first
// byte chooses the options.
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "cli/input/data_table.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  if (size == 0) return 0;
  const auto bit = [&](int place) { return (bytes[0] >> place & 1) != 0; };
  divfit::cli::TableOptions options{.holds_counts = bit(0)};
  if (bit(1)) options.weights = "2";
  if (bit(2)) options.columns = {"x"};
  if (bit(3)) options.decimal_mark = ',';
  if (bit(4)) options.has_header = bit(5);
  if (bit(7)) options.separator = ' ';
  try {
    const auto table = parse_table({reinterpret_cast<const char*>(bytes) + 1, size - 1}, options);
    const bool has_names = table.names.empty() || std::ssize(table.names) == table.values.cols();
    if (table.values.size() == 0 || !table.values.allFinite() || !has_names) std::abort();
  } catch (const std::invalid_argument&) {
    return 0;
  }
  return 0;
}
