// Any text is a distribution, a family or a divergence, or is refused with std::invalid_argument.
// The name of a family or a divergence reads back as itself.
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "cli/input/catalogue.hpp"

namespace {

template <class Parse>
void check_name(std::string_view text, const Parse& parse) {
  std::string name;
  try {
    name = parse(text)->name();
  } catch (const std::invalid_argument&) {
    return;
  }
  if (parse(name)->name() != name) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(bytes), size);
  check_name(text, divfit::cli::parse_family);
  check_name(text, divfit::cli::parse_divergence);
  try {
    divfit::cli::parse_distribution(text)->describe();
  } catch (const std::invalid_argument&) {
    return 0;
  }
  return 0;
}
